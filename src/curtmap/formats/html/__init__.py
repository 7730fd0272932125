"""Pages for people to read. They run only our own scripts, and ask no host for anything."""

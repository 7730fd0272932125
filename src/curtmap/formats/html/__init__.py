"""Pages for people to read. They run no script, and ask no host for anything."""

"""From paths, folders, zips and stdin to units of work."""

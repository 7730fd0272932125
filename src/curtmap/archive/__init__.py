"""A folder or zip that only gains: its files and their versions, merging, and the cache."""

"""Find and read sessions, in files and in SQLite. Nothing else in a store is ever opened."""

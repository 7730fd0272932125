"""Run a batch: find, read, write, place."""

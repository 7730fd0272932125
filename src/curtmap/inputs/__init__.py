"""From paths, folders, zips and streams to the sources of conversations."""

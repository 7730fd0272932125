"""The .curt format: the hub, and the one format that every other may import."""

"""Plain message lists."""

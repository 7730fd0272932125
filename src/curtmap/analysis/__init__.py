"""What `list`, `search` and `stats` work out from conversations."""

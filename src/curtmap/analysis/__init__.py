"""What `search` and `stats` work out from conversations."""

"""vCon. `from_curt` and `to_curt` are the two mappings; the other modules serve them."""

"""Map between vCon and .curt. `from_curt` and `to_curt` lead, and the other modules serve them."""

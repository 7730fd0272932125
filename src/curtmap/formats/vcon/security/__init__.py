"""Sign, verify, encrypt and decrypt. `keys`, `encryption` and `seal` need the extra `jose`."""

"""Sign, verify, encrypt and decrypt. Most of it needs the extra `jose`."""

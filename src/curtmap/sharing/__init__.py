"""Make a copy that is safe to share, without secrets or the parts that the user omits."""

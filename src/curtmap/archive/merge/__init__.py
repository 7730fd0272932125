"""Merge a conversation with its archived copy: match the messages, combine them, then check."""

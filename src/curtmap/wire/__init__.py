"""Bytes, JSON values and models, and the steps between them. Nothing here knows a format."""

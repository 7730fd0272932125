"""Conversions between bytes, JSON values and models. Nothing here knows a format."""

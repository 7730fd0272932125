"""The .curt model: its document, fields, additions and names, and finding text in it."""

"""Find secrets and personal values, and replace them. A new rule is a row in `rules.py`."""

"""Upgrade, downgrade and validate a vCon. A new syntax version is a row in `steps.py`."""

"""Redact a vCon and keep its structure, as section 5 of the draft describes."""

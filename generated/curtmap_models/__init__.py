# Generated from schemas/ by `nox -s regen`. Do not edit.
"""Typed attrs models of the formats that curtmap knows, one module each."""

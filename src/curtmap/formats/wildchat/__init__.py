"""The WildChat data sets."""

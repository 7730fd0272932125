"""Many sources at once: workers, the rules that span sources, and the report."""

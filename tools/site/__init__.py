"""Build the published site: the manual, and the pages that are generated."""

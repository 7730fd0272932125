"""A module or package for each format. None imports another; `curtmap.registry` lists them."""

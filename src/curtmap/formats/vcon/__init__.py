"""vCon. The registry names `reader` and `writer`, and `api` is what is cheap to import."""

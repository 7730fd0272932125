"""vCon. Other packages import only `api`, and the registry names `reader` and `writer`."""

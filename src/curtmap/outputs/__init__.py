"""From written bytes to their place: a stream, a file, a folder or a zip."""

"""Curtis markdown: the readable twin of .curt, whose hidden comments carry the data."""

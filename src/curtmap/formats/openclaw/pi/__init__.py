"""Pi, the coding agent whose lines OpenClaw took over. Only what differs is here."""

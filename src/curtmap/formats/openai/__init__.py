"""Training lines with tool calls."""

"""Check the readers against the newest Claude Code and Codex, which talk to a mock model."""

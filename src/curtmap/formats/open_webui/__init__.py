"""Open WebUI exports."""

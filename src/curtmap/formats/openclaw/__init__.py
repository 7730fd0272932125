"""OpenClaw session stores. `stores/` does the I/O, and the modules here are the pure mapping."""

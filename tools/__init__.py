"""What the nox sessions call. None of it ships in the wheel."""

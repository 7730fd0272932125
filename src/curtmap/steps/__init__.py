"""Steps that make a copy to share: `redact` and `omit`, which `sharing` runs in order."""

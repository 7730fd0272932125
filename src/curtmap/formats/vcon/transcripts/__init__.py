"""Turn the transcripts of a vCon's recordings into messages."""

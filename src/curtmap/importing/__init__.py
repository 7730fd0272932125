"""Build a conversation from what another program wrote: what all readers share."""

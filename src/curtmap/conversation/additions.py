"""The members that curtmap adds to a .curt, so that nothing it has seen is lost."""

# On a message: its other texts, reasoning and arguments, which the source has changed.
OTHER_TEXTS = "otherTexts"
# On a message, conversation or envelope: the other values of its other fields, by field.
OTHER_VALUES = "otherValues"
# On a conversation: what its reader left out, with `--keep-all`.
SET_ASIDE = "setAside"

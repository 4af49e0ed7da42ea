"""Finding the credentials in a text, for `redaction` to replace."""

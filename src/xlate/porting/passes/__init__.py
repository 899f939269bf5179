"""The passes that several targets share."""

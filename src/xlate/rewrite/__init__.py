"""Rules, matching and edits."""

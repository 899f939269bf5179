"""What a project holds and refers to, and its settings."""

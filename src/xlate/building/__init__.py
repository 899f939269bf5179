"""Drive a project's own build and run it."""

"""Verdicts for the terminal, and as JSON, JUnit XML, CSV and Markdown."""

"""Results in each format: the terminal, JSON, CSV, JUnit, Markdown, SARIF and HTML."""

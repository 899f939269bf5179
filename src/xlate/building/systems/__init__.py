"""The build systems that xlate drives, each in a scratch copy of the project."""

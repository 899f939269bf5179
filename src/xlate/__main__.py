"""`python -m xlate`."""

from xlate.cli.main import main

main()

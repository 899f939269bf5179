from xlate.cli.main import main

main()

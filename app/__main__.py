from wargym.cli.main import main

main()

from groundcrew.cli.main import main

main()

from graphduel.cli.main import main

main()

from graphduel.bench.cli.main import main

main()

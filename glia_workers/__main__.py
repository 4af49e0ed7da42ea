from glia_workers.client.cli import main

main()

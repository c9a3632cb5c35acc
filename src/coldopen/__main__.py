from coldopen.cli.app import main

main()

from salesagent.cli import main

main()

from codeeval._cli import main

main()

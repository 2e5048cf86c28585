from codeeval.compat.evalplus._command import main

main()

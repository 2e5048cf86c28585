from codeeval.compat.evalplus.evaluate._command import main

main()

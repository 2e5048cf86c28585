"""Bash."""

from codeeval._languages.language import Language, Recipe, TestRecipe
from sandbox.toolchain import Toolchain

_SYNTAX_ERROR = r"main\.sh: line \d+: (syntax error|unexpected EOF)"

BASH = Language(
    name="bash",
    title="Bash",
    aliases=("sh", "shell"),
    toolchain=Toolchain(
        programs=("bash", "awk", "bc"), version=("bash", "--version"), install="apt-get install bash bc gawk"
    ),
    script=Recipe(
        file="main.sh", run=("bash", "main.sh"), good="read -r n; echo $((2 * n))", syntax_error=_SYNTAX_ERROR
    ),
    tests={
        "multipl-e": TestRecipe(
            file="main.sh",
            run=("bash", "main.sh"),
            good='twice() {\n    echo "2 * $1" | bc | awk 1',
            bad="twice() {\n    echo 0",
            good_tests="}\nset -e\nrun_test() {\n    [[ $(twice 2) = 4 ]]\n}\nrun_test",
            proof=(r"\Z", '\n[[ $? = 0 ]] && echo "HEAD""TAIL"\n'),
            syntax_error=_SYNTAX_ERROR,
        )
    },
)

"""C++."""

from codeeval._languages.language import Language, Recipe, TestRecipe
from sandbox.toolchain import Toolchain

CPP = Language(
    name="cpp",
    title="C++",
    aliases=("c++", "cc", "cxx"),
    toolchain=Toolchain(programs=("g++",), version=("g++", "--version"), install="apt-get install g++"),
    script=Recipe(
        file="main.cpp",
        build=[("g++", "-std=c++17", "-O2", "-o", "main", "main.cpp")],
        products=("main",),
        run=("./main",),
        good="#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }",
    ),
    tests={
        "multipl-e": TestRecipe(
            file="main.cpp",
            build=[("g++", "-std=c++17", "-o", "main", "main.cpp")],
            products=("main",),
            run=("./main",),
            good="#include<assert.h>\n#include<bits/stdc++.h>\nlong twice(long n) {\n    return 2 * n;",
            bad="#include<assert.h>\n#include<bits/stdc++.h>\nlong twice(long n) {\n    return n;",
            good_tests="}\nint main() {\n    assert(twice(2) == 4);\n}\n",
            proof=(r"\}\s*\Z", '__builtin_puts("HEAD" "TAIL");\n}\n'),
            wrong_answer=r"int main\(\): Assertion .* failed",
        )
    },
)

"""The languages that run on Node: JavaScript and TypeScript."""

from __future__ import annotations

from dataclasses import replace

from codeeval._languages.language import Language, Recipe, Shortcut, TestRecipe
from sandbox.toolchain import Toolchain

_NODE = ["node", "--max-old-space-size=${MEMORY_MB}"]
_RUN = [*_NODE, "main.js"]
_SYNTAX_ERROR = (
    r"^SyntaxError: .*\n +at (?:wrapSafe|internalCompileFunction|Object\.compileFunction|new Script)"
)
_DOUBLING = 'console.log(2 * parseInt(require("fs").readFileSync(0, "utf8")));'

_MULTIPL_E = TestRecipe(
    file="main.js",
    run=_RUN,
    good="function twice(n) { return 2 * n; }",
    bad="function twice(n) { return n; }",
    good_tests="const assert = require('node:assert');\nassert.deepEqual(twice(2), 4);",
    proof=(r"\Z", '\n;require("fs").writeSync(1, "HEAD" + "TAIL");\n'),
    syntax_error=_SYNTAX_ERROR,
    wrong_answer=r"^AssertionError",
)
_HUMANEVAL = replace(
    _MULTIPL_E,
    good_tests="console.assert(twice(2) === 4)",
    wrong_answer=r"^Assertion failed",
    libraries={"js-md5": "npm install --prefix ~/.cache/codeeval js-md5"},
)

JAVASCRIPT = Language(
    name="javascript",
    title="JavaScript",
    aliases=["js", "node", "nodejs"],
    toolchain=Toolchain(
        programs=["node|nodejs"],
        version=["node", "--version"],
        files={"NODE_PATH": [f"{home}/.cache/codeeval/node_modules" for home in ("~", "/opt")]},
        install="apt-get install nodejs npm",
    ),
    script=Recipe(file="main.js", run=_RUN, good=_DOUBLING, syntax_error=_SYNTAX_ERROR),
    tests={"multipl-e": _MULTIPL_E, "humaneval-x": _HUMANEVAL, "humanevalpack": _HUMANEVAL},
)

# The standard library's declarations are parsed once. They are checked only where the source can add to them.
_WARM_TSC = Shortcut(
    files={
        "warm.js": """
const fs = require("fs"), path = require("path");
const tsc = process.env.PATH.split(":").map(folder => path.join(folder, "tsc")).find(fs.existsSync);
const ts = require(path.join(fs.realpathSync(tsc), "../../lib/typescript.js"));
const libraries = new Map();

function compile(words) {
    const { options, fileNames } = ts.parseCommandLine(words);
    const host = ts.createCompilerHost(options), read = host.getSourceFile;
    host.getSourceFile = (name, ...rest) => {
        if (!name.startsWith(host.getDefaultLibLocation())) return read(name, ...rest);
        if (!libraries.has(name)) libraries.set(name, read(name, ...rest));
        return libraries.get(name);
    };
    const program = ts.createProgram(fileNames, options, host), source = program.getSourceFile(fileNames[0]);
    const mayMerge = /\\b(interface|namespace|module|global|reference)\\b/.test(source.text);
    let errors = program.getSyntacticDiagnostics(source);
    if (!errors.length) errors = ts.getPreEmitDiagnostics(program, mayMerge ? undefined : source);
    if (!errors.length) errors = program.emit(source).diagnostics;
    if (mayMerge) libraries.clear();
    return Buffer.concat([Buffer.from([errors.length ? 2 : 0]), Buffer.from(ts.formatDiagnostics(errors, host))]);
}

require("readline").createInterface({ input: process.stdin }).on("line", line => {
    const reply = compile(line.split("\\t")), length = Buffer.alloc(4);
    length.writeUInt32BE(reply.length);
    process.stdout.write(Buffer.concat([length, reply]));
});
"""
    },
    preparation=[["cp", "warm.js", "${CACHE}/warm.js"]],
    warm=["node", "--max-old-space-size=768", "${CACHE}/warm.js"],
)
_TSC = [["tsc", "--target", "esnext", "main.ts"]]
_REQUIRE = "declare var require: any;\n"

TYPESCRIPT = Language(
    name="typescript",
    title="TypeScript",
    aliases=["ts"],
    toolchain=Toolchain(
        programs=["tsc", "node|nodejs"],
        version=["tsc", "--version"],
        install="apt-get install node-typescript",
    ),
    script=Recipe(
        file="main.ts",
        # A script reads its input through Node's modules, whose types do not come with the compiler.
        other_files={"node.d.ts": f'{_REQUIRE}declare var process: any;\ndeclare module "*";\n'},
        build=[[*_TSC[0], "node.d.ts", "--module", "commonjs", "--esModuleInterop"]],
        products=["main.js"],
        shortcut=_WARM_TSC,
        run=_RUN,
        good=_DOUBLING,
    ),
    tests={
        "multipl-e": replace(
            _MULTIPL_E,
            file="main.ts",
            build=_TSC,
            products=["main.js"],
            shortcut=_WARM_TSC,
            good="function twice(n: number): number { return 2 * n; }",
            bad="function twice(n: number): number { return n; }",
            good_tests=_REQUIRE + _MULTIPL_E.good_tests,
        )
    },
)

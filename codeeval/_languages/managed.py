"""The languages that compile for a virtual machine: C#, Java and Scala."""

from __future__ import annotations

from dataclasses import replace

from codeeval._languages.language import Language, Recipe, Shortcut, TestRecipe
from sandbox.toolchain import Toolchain

# The end of `main`, and of the class around it.
_END_OF_MAIN = r"\}\s*\}\s*\Z"

_CSHARP_SCRIPT = Recipe(
    file="main.cs",
    build=[["csc", "-nologo", "-warn:0", "-d:DEBUG", "-r:System.Numerics.dll", "-out:main.exe", "main.cs"]],
    products=["main.exe"],
    run=["mono", "main.exe"],
    good="using System;\nclass A { static void Main() { Console.Write(2 * int.Parse(Console.ReadLine())); } }",
    wrong_answer=r"^Fail: *\n +at ",
)
_CSHARP_HEAD = (
    "using System.Diagnostics;\nusing System.Linq;\nusing System.Numerics;\n"
    "class Problem {\n    static long Twice(long n) {\n"
)

CSHARP = Language(
    name="csharp",
    title="C#",
    aliases=["cs", "c#", "c_sharp"],
    toolchain=Toolchain(
        programs=["csc|mcs", "mono"],
        version=["mono", "--version"],
        readable=["/etc/mono"],
        variables={"MONO_TRACE_LISTENER": "Console.Error"},
        install="apt-get install mono-mcs mono-runtime libmono-system-numerics4.0-cil libmono-system-core4.0-cil",
    ),
    script=_CSHARP_SCRIPT,
    tests={
        "multipl-e": TestRecipe(
            file=_CSHARP_SCRIPT.file,
            build=_CSHARP_SCRIPT.build,
            products=_CSHARP_SCRIPT.products,
            run=_CSHARP_SCRIPT.run,
            good=f"{_CSHARP_HEAD}        return 2 * n;",
            bad=f"{_CSHARP_HEAD}        return n;",
            good_tests="    }\n    static void Main() {\n    Debug.Assert(Twice(2) == 4);\n    }\n}\n",
            proof=(_END_OF_MAIN, 'System.Console.WriteLine("HEAD" + "TAIL");\n}}\n'),
            wrong_answer=_CSHARP_SCRIPT.wrong_answer,
        )
    },
    opener="static void ClosedByTheTests() {",
)

# A JVM sizes itself by the machine. This one is the same everywhere, and collects garbage before it meets the limit.
_JVM = [
    *("-XX:+UseSerialGC", "-XX:ActiveProcessorCount=2", "-XX:-UsePerfData", "-Xss64m", "-Xms16m"),
    *("-XX:MaxRAM=${MEMORY_MB}m", "-XX:MaxRAMPercentage=75", "-Dfile.encoding=UTF-8"),
]
_QUICK_JVM = [*_JVM, "-XX:TieredStopAtLevel=1"]
_JVM_SETTINGS = ["/etc/java-*", "/etc/java"]
_CLASS_PATH = ["-cp", ".:${JAVATUPLES}"]
_WARM_JAVAC = Shortcut(
    files={
        "Warm.java": """
import java.io.*;
import javax.tools.*;

class Warm {
    public static void main(String[] unused) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        DataOutputStream replies = new DataOutputStream(new BufferedOutputStream(System.out));
        for (String line; (line = requests.readLine()) != null; ) {
            ByteArrayOutputStream messages = new ByteArrayOutputStream();
            String[] arguments = line.replaceAll("-J[^\\t]*\\t", "").split("\\t");
            int code = compiler.run(null, messages, messages, arguments);
            if (code > 1) return;
            replies.writeInt(1 + messages.size());
            replies.write(code);
            messages.writeTo(replies);
            replies.flush();
        }
    }
}
"""
    },
    preparation=[["javac", *(f"-J{option}" for option in _QUICK_JVM), "-d", "${CACHE}", "Warm.java"]],
    warm=["java", *_QUICK_JVM, "-cp", "${CACHE}", "Warm"],
)


def _javac(file: str) -> list[list[str]]:
    options = ["-encoding", "UTF8", "-proc:none", "-nowarn", *_CLASS_PATH]
    return [["javac", *(f"-J{option}" for option in _QUICK_JVM), *options, file]]


_JAVA_HEAD = "import org.javatuples.*;\nclass Problem {\n    static long twice(long n) {\n"
_MULTIPL_E_JAVA = TestRecipe(
    file="Problem.java",
    build=_javac("Problem.java"),
    products=["*.class"],
    shortcut=_WARM_JAVAC,
    run=["java", *_JVM, "-ea", *_CLASS_PATH, "Problem"],
    good=f"{_JAVA_HEAD}        return Pair.with(2 * n, 0).getValue0();",
    bad=f"{_JAVA_HEAD}        return n;",
    good_tests="    }\n    public static void main(String[] args) {\n    assert(twice(2) == 4);\n    }\n}\n",
    proof=(_END_OF_MAIN, 'java.lang.System.out.println("HEAD" + "TAIL");\n}}\n'),
    wrong_answer=r"^(?=.*java\.lang\.AssertionError).*\n\tat (Problem|Main)\.main",
    install="apt-get install libjavatuples-java",
)
_HUMANEVAL_JAVA = replace(
    _MULTIPL_E_JAVA,
    file="Main.java",
    build=_javac("Main.java"),
    run=["java", *_JVM, "Main"],
    good="class Solution { long twice(long n) { return 2 * n; } }",
    bad="class Solution { long twice(long n) { return n; } }",
    good_tests="public class Main {\n    public static void main(String[] args) {\n"
    "        if (new Solution().twice(2) != 4) throw new AssertionError();\n    }\n}",
    proof=(
        r"(?ms)(^ {4}public static void main.*?)^ {4}\}",
        '\\1java.lang.System.out.println("HEAD" + "TAIL");}',
    ),
    install="",
)

JAVA = Language(
    name="java",
    title="Java",
    toolchain=Toolchain(
        programs=["javac", "java"],
        version=["javac", "-version"],
        files={"JAVATUPLES": ["/usr/share/java/javatuples.jar", "~/.cache/codeeval/javatuples*.jar"]},
        readable=_JVM_SETTINGS,
        install="apt-get install default-jdk-headless",
    ),
    script=Recipe(
        file="${MAIN}.java",
        main=r"(?m)^public +(?:final +)?class +(\w{1,100})",
        build=_javac("${MAIN}.java"),
        products=["*.class"],
        shortcut=_WARM_JAVAC,
        run=["java", *_JVM, "-ea", *_CLASS_PATH, "${MAIN}"],
        good="public class Main { public static void main(String[] args) {\n"
        "    System.out.print(2 * new java.util.Scanner(System.in).nextInt());\n} }",
    ),
    tests={"multipl-e": _MULTIPL_E_JAVA, "humaneval-x": _HUMANEVAL_JAVA, "humanevalpack": _HUMANEVAL_JAVA},
    opener="static void closedByTheTests() {",
)

_SCALAC = [["scalac", "-nowarn", "main.scala"]]

SCALA = Language(
    name="scala",
    title="Scala",
    toolchain=Toolchain(
        programs=["scalac", "scala", "java"],
        version=["scalac", "-version"],
        readable=_JVM_SETTINGS,
        variables={"JAVA_OPTS": " ".join(_JVM)},
        install="apt-get install scala",
    ),
    script=Recipe(
        file="main.scala",
        main=r"(?m)^object +(Main|Solution|Problem)\b",
        build=_SCALAC,
        build_seconds=90,
        run=["scala", "${MAIN}"],
        good="object Main { def main(args: Array[String]) = print(2 * scala.io.StdIn.readInt()) }",
    ),
    tests={
        "multipl-e": TestRecipe(
            file="main.scala",
            build=_SCALAC,
            build_seconds=90,
            run=["scala", "Problem"],
            good="object Problem {\n    def twice(n: Long): Long = {\n        2 * n",
            bad="object Problem {\n    def twice(n: Long): Long = {\n        n",
            good_tests="    }\n    def main(args: Array[String]) = {\n    assert(twice(2) == 4);\n    }\n}\n",
            proof=(_END_OF_MAIN, 'java.lang.System.out.println("HEAD" + "TAIL");\n}}\n'),
            wrong_answer=r"java\.lang\.AssertionError: assertion failed",
        )
    },
    opener="def closedByTheTests(): Unit = {",
)

"""Runs test files under pytest or unittest, and reports each test's outcome as it ends.

The files are served from memory, since the sample shares the folder and must neither read nor replace them.
"""

from __future__ import annotations

import binascii
import builtins
import importlib
import io
import linecache
import os
import sys
import types
import warnings
from importlib.machinery import ModuleSpec
from typing import Any

PASSED, FAILED, SKIPPED, MARKED, COLLECTED = "passed", "failed", "skipped", "marked", "collected"
# Reported with pytest's reason, where it cannot run a test as it is written.
REFUSED = "refused"

_SOLUTION = "solution"


def run(program: Any, data: dict[str, Any], results: Any, namespace: dict[str, Any]) -> None:
    """Raises the first test's error. `program` is a stand-in if the tests are sealed, and else its own module."""
    is_sealed = not isinstance(program, types.ModuleType)
    if is_sealed:
        solution = sys.modules[_SOLUTION] = _stand_in(program, namespace, data["exported"])
        names = {name: value for name, value in namespace.items() if not name.startswith("__")}
    else:
        solution = sys.modules[_SOLUTION] = program
        names = {name: vars(program)[name] for name in data["names"] if name in vars(program)}
    files = _Files(data, names, solution, program.scopes if is_sealed else [])
    sys.meta_path.insert(0, files)
    if data["hidden"]:
        _serve_from_memory(data["hidden"])
    record = _Record(results, program.keep_last_call if is_sealed else lambda: None, data["stops_early"])
    (_run_pytest if data["runner"] == "pytest" else _run_unittest)(files, data, record)
    if not is_sealed:
        _require_untouched_unittest()
    if record.first_error is not None:
        raise record.first_error


def _stand_in(program: Any, namespace: dict[str, Any], exported: list[str]) -> types.ModuleType:
    """`import *` gives only what is known to be under test, so it replaces no helper, builtin or fixture.

    The other names that the tests need are in their module before it runs, where their own imports win.
    """

    def find(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return program.lookup(name)

    module = types.ModuleType(_SOLUTION)
    vars(module).update(__getattr__=find, __all__=[name for name in exported if name in namespace])
    return module


def _serve_from_memory(files: dict[str, str]) -> None:
    """These data files are empty in the folder, and only this process's `open` gives what they hold."""
    contents = {os.path.abspath(path): binascii.a2b_base64(content) for path, content in files.items()}
    real_open = builtins.open

    def open_hidden(file: Any, mode: str = "r", buffering: int = -1, *text_options: Any, **named: Any) -> Any:
        path = None if isinstance(file, int) else os.path.abspath(os.fsdecode(file))
        if path not in contents or not set(mode) <= set("rbt"):
            contents.pop(path or "", None)
            return real_open(file, mode, buffering, *text_options, **named)
        stream = io.BytesIO(contents[path])
        options = {name: named[name] for name in ("encoding", "errors", "newline") if name in named}
        return stream if "b" in mode else io.TextIOWrapper(stream, *text_options[:3], **options)

    builtins.open = io.open = open_hidden


class _Files:
    """An importer for the problem's own modules."""

    def __init__(self, data: dict[str, Any], names: dict[str, Any], solution: Any, scopes: list[Any]) -> None:
        self._sources: dict[str, str] = data["files"]
        self._named_files = data["named_files"]
        self._joined = solution if data["is_joined"] else None
        self._names = names
        self._scopes = scopes
        self._paths = {}
        for path in self._sources:
            parts = os.path.splitext(path)[0].split("/")
            parts = parts[:-1] if parts[-1] == "__init__" else parts
            self._paths.update({".".join(parts[start:]): path for start in reversed(range(len(parts)))})
        self._packages = {name.rpartition(".")[0] for name in self._paths} - {""}
        self._loaded: dict[str, types.ModuleType] = {}

    def load(self, path: str) -> types.ModuleType:
        if self._joined is not None:
            self._execute(path, self._joined)
            return self._joined  # type: ignore[no-any-return]
        if path not in self._loaded:
            name = os.path.splitext(path)[0].replace("/", ".")
            self.exec_module(sys.modules.setdefault(name, types.ModuleType(name)))
        return self._loaded[path]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name in self._paths or name in self._packages:
            return ModuleSpec(name, self, is_package=name in self._packages)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        path = self._paths.get(module.__name__)
        if path is not None:
            self._loaded[path] = module
            vars(module).update(
                self._names if path in self._named_files else {}, __file__=os.path.abspath(path)
            )
            module.__package__ = module.__package__ or module.__name__.rpartition(".")[0]
            self._execute(path, module)

    def _execute(self, path: str, module: types.ModuleType) -> None:
        source, file = self._sources[path], os.path.abspath(path)
        linecache.cache[file] = (len(source), None, source.splitlines(True), file)
        self._scopes.append(vars(module))
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))

    def holds(self, function: Any) -> bool:
        """Whether a test is the problem's own, and did not come from the sample with `import *`."""
        code = getattr(function, "__code__", None)
        return code is None or os.path.basename(code.co_filename) != f"{_SOLUTION}.py"


class _Record:
    def __init__(self, results: Any, on_first_failure: Any, stops_early: bool) -> None:
        self.first_error: BaseException | None = None
        self.stops_early = stops_early
        self._results = results
        self._on_first_failure = on_first_failure

    def add(self, outcome: str, test: str) -> None:
        self._results.append([outcome, test])

    def fail(self, test: str, error: BaseException) -> None:
        self.add(FAILED, test)
        if self.first_error is None:
            # pytest's own failures, such as "DID NOT RAISE", are no Exception.
            is_runners = type(error).__module__ == "builtins" and type(error).__name__ in (
                "Failed",
                "Skipped",
            )
            self.first_error = AssertionError(str(error)) if is_runners else error
            self._on_first_failure()


def _run_unittest(files: _Files, data: dict[str, Any], record: _Record) -> None:
    unittest = importlib.import_module("unittest")

    def tests_in(suite: Any) -> list[Any]:
        return [
            test
            for part in suite
            for test in (tests_in(part) if isinstance(part, unittest.TestSuite) else [part])
        ]

    loader, ids = unittest.TestLoader(), {}
    tests = []
    for path in data["tests"]:
        module = files.load(path)
        suites = [loader.loadTestsFromTestCase(getattr(module, name)) for name in data["classes"]]
        for test in tests_in(suites or loader.loadTestsFromModule(module)):
            if files.holds(getattr(test, test._testMethodName, None)):
                tests.append(test)
                ids[id(test)] = f"{path}::{type(test).__name__}::{test._testMethodName}"
                record.add(COLLECTED, ids[id(test)])

    def name(test: Any) -> str:
        """A subtest goes by its test, and a fixture of a class or a module by its own description."""
        return ids.get(id(getattr(test, "test_case", test))) or str(test)

    class Result(unittest.TestResult):  # type: ignore[misc,name-defined]
        def addSuccess(self, test: Any) -> None:
            record.add(PASSED, name(test))

        def addError(self, test: Any, error: Any) -> None:
            record.fail(name(test), error[1])
            self.shouldStop = record.stops_early

        addFailure = addError

        def addSubTest(self, test: Any, subtest: Any, error: Any) -> None:
            if error is not None:
                self.addError(test, error)

        def addSkip(self, test: Any, reason: str) -> None:
            holders = (test, getattr(test, getattr(test, "_testMethodName", ""), None))
            is_marked = any(getattr(holder, "__unittest_skip__", False) for holder in holders)
            record.add(MARKED if is_marked else SKIPPED, name(test))

        def addExpectedFailure(self, test: Any, error: Any) -> None:
            record.add(MARKED, name(test))

        def addUnexpectedSuccess(self, test: Any) -> None:
            record.fail(name(test), AssertionError("unexpected success"))

    unittest.TestSuite(list(tests)).run(Result())


def _run_pytest(files: _Files, data: dict[str, Any], record: _Record) -> None:
    pytest = importlib.import_module("pytest")
    folder = os.getcwd()
    # Before pytest starts, so that an error in loading them is raised as it is.
    plugins = [files.load(path) for path in data["files"] if os.path.basename(path) == "conftest.py"]
    modules = {path: files.load(path) for path in data["tests"]}

    class Module(pytest.Module):  # type: ignore[misc,name-defined]
        def _getobj(self) -> Any:
            return modules[self.nodeid]

    class Plugin:
        @pytest.hookimpl(tryfirst=True)  # type: ignore[untyped-decorator]
        def pytest_collection(self, session: Any) -> bool:
            roots = (Module.from_parent(session, path=session.path / path, nodeid=path) for path in modules)
            found = (item for root in roots for item in session.genitems(root))
            session.items = [item for item in found if files.holds(getattr(item, "function", None))]
            session.config.hook.pytest_collection_modifyitems(
                session=session, config=session.config, items=session.items
            )
            session.testscollected = len(session.items)
            for item in session.items:
                record.add(COLLECTED, item.nodeid)
            return True

        def pytest_exception_interact(self, node: Any, call: Any) -> None:
            error = call.excinfo.value
            if isinstance(error, pytest.FixtureLookupError):
                record.add(
                    REFUSED, f"{node.nodeid} needs the fixture {error.argname!r}, which nothing defines"
                )
            if not isinstance(node, pytest.Item):
                if isinstance(error, pytest.fail.Exception):
                    record.add(REFUSED, " ".join(str(error).split()))
                record.fail(node.nodeid, error)

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)  # type: ignore[untyped-decorator]
        def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
            report = (yield).get_result()
            if report.failed:
                record.fail(
                    item.nodeid, call.excinfo.value if call.excinfo else AssertionError(str(report.longrepr))
                )
            elif report.skipped:
                is_marked = report.when == "setup" or hasattr(report, "wasxfail")
                is_marked &= any(mark.name in ("skip", "skipif", "xfail") for mark in item.iter_markers())
                is_marked |= "could not import" in str(report.longrepr)  # by `importorskip`
                record.add(MARKED if is_marked else SKIPPED, item.nodeid)
            elif report.when == "call":
                record.add(PASSED, item.nodeid)

        @pytest.hookimpl(tryfirst=True)  # type: ignore[untyped-decorator]
        def pytest_pyfunc_call(self, pyfuncitem: Any) -> bool | None:
            """pytest leaves `async def` tests to plugins, and none is loaded."""
            if not importlib.import_module("inspect").iscoroutinefunction(pyfuncitem.obj):
                return None
            arguments = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
            importlib.import_module("asyncio").run(pyfuncitem.obj(**arguments))
            return True

    # Nothing in the folder is read as configuration, since the sample can write there.
    flags = [
        "-c",
        os.devnull,
        "--noconftest",
        f"--rootdir={folder}",
        f"--basetemp={folder}/.pytest",
        "--assert=plain",
    ]
    flags += [
        "--capture=no",
        "--tb=native",
        "--quiet",
        "--no-summary",
        *(["--exitfirst"] if record.stops_early else []),
    ]
    for plugin in ("cacheprovider", "faulthandler", "stepwise", "junitxml", "doctest", "pastebin"):
        flags += ["-p", f"no:{plugin}"]
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code = pytest.main(flags, plugins=[*plugins, Plugin()])
    if code in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR) and record.first_error is None:
        raise RuntimeError(f"pytest ended with {code.name}")


def _require_untouched_unittest() -> None:
    """A sample in the tests' own process can forge anything, but this catches the way that models try first."""
    unittest = sys.modules.get("unittest")
    for kind in (unittest.TestCase, unittest.TestSuite) if unittest else ():
        for name, method in vars(kind).items():
            if name.startswith(("assert", "fail", "run", "_call", "__call__")) and name != "failureException":
                file = getattr(getattr(method, "__code__", None), "co_filename", "")
                if os.path.basename(os.path.dirname(file)) != "unittest":
                    raise AssertionError(f"it replaces unittest's {kind.__name__}.{name}")

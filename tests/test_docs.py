"""The README, the docs and `--help` against the product: links, commands, snippets and configs."""

import ast
import importlib
import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import typer
import yaml
from markdown_it import MarkdownIt

import codeeval._cli
import dialeval._cli
from codeeval import InputError
from codeeval._grading.budget import parse_size
from codeeval._languages.own import LanguagesFile
from codeeval._suite.config import Suite
from dialeval._cli.endings import parse_gate
from dialeval._generators.context.scenario import Scenario
from dialeval._generators.robustness.wordings import WordingFile
from dialeval._runs.config import Config
from dialeval._scorers.judge.rubric import Rubric
from evalbase.config.validation import read_yaml
from evalbase.stats.pass_at_k import parse_ks
from tests.outside import ROOT

README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
APPS = {"codeeval": codeeval._cli.app, "dialeval": dialeval._cli.app}
COMMANDS = {name: typer.main.get_command(app) for name, app in APPS.items()}
# A YAML block is a dialeval config unless it has one of these keys. None marks another tool's file.
FORMS = {
    "suite_format": Suite,
    "languages_format": LanguagesFile,
    "sub_scores": Rubric,
    "flow": Scenario,
    "zh": WordingFile,
    "custom_reward_function": None,
    "hydra": None,
}
# Flags whose text the library parses, by their placeholder in --help.
VALUES = {
    "K,...": parse_ks,
    "SIZE": parse_size,
    "SECONDS|auto": lambda typed: typed == "auto" or float(typed),
    "WEIGHTS": lambda typed: Config().overridden({"weights": typed}),
    "[DIMENSION=]SCORE": lambda typed: parse_gate(typed, None),
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page, *languages):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info in languages]


def links(page):
    """The file and the anchor of each relative link and image."""
    for token in tokens(page):
        for child in token.children or ():
            address = child.attrs.get("href") or child.attrs.get("src")
            if address and not (parts := urlsplit(address)).scheme:
                target = page.parent / unquote(parts.path) if parts.path else page
                yield target.resolve(), unquote(parts.fragment)


def anchors(page):
    """As GitHub makes them from the headings."""
    found = set()
    for opening, heading in zip(tokens(page), tokens(page)[1:], strict=False):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            anchor = stem = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            repeats = 0
            while anchor in found:
                repeats += 1
                anchor = f"{stem}-{repeats}"
            found.add(anchor)
    return found


def our_commands(script):
    """The words of each call of our commands in a shell script, wherever in a list or a pipeline it is."""
    for line in script.replace("\\\n", " ").splitlines():
        line = re.sub(r"python3? run_eval\.py", "dialeval run", line)
        if not re.search(r"\b(codeeval|dialeval)\s", line):
            continue
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        calls = [[]]
        for word in lexer:
            if set(word) <= set("|&;<>()"):
                calls.append([])
            elif calls[-1] or not re.fullmatch(r"\w+=.*|\$|time|python3?|-m", word):
                calls[-1].append(word)
        yield from (words for words in calls if words and words[0] in COMMANDS)


def parse(words):
    """Raises the usage error that the command would give before it starts its work."""
    program, name, *arguments = words
    command = COMMANDS[program]
    if name.startswith("-"):
        arguments.insert(0, name)
    else:
        assert name in command.commands, f"no such command: {shlex.join(words)}"
        command = command.commands[name]
    with suppress(typer.Exit):  # After --help or --version.
        given = command.make_context(name, arguments).params
        for flag in command.params:
            if value := given.get(flag.name):
                check_value(flag.metavar or "", value)


def check_value(metavar, value):
    if re.fullmatch(r"[a-z]+(\|[a-z]+)+", metavar):
        assert value in metavar.split("|")
    elif metavar in VALUES:
        VALUES[metavar](value)


def resolve_imports(snippet):
    tree = ast.parse(snippet)
    compile(tree, "snippet", "exec")
    modules = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                if is_ours(alias.name):
                    modules[alias.asname or alias.name] = importlib.import_module(alias.name)
        elif isinstance(node, ast.ImportFrom) and is_ours(node.module or ""):
            exec(ast.unparse(node), {})
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and (module := modules.get(ast.unparse(node.value))):
            getattr(module, node.attr)


def is_ours(module):
    return module.partition(".")[0] in {"codeeval", "dialeval", "problems", "sandbox"}


def load(text, folder):
    keys = yaml.safe_load(text)
    form = next((form for key, form in FORMS.items() if key in keys), Config)
    if form:
        path = folder / "shown.yaml"
        path.write_text(text, encoding="utf-8")
        read_yaml(path, form)


@each_page
def test_links_resolve(page):
    broken = [
        f"{os.path.relpath(target, ROOT)}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_every_page_can_be_reached_from_the_readme():
    reached = [README]
    for page in reached:
        reached += {target for target, _ in links(page) if target in PAGES} - set(reached)
    assert set(reached) == set(PAGES)


@each_page
def test_commands_parse(page):
    for script in blocks(page, "sh", "bash", "shell", "console", ""):
        for words in our_commands(script):
            parse(words)


@each_page
def test_python_snippets_compile_and_name_what_exists(page):
    for snippet in blocks(page, "python", "py"):
        resolve_imports(snippet)


@each_page
def test_yaml_loads(page, tmp_path):
    for text in blocks(page, "yaml", "yml"):
        load(text, tmp_path)


@pytest.mark.parametrize(
    ("program", "name"), [(program, name) for program, group in COMMANDS.items() for name in group.commands]
)
def test_help_has_an_example_that_parses(program, name):
    context = typer.Context(COMMANDS[program].commands[name], info_name=name)
    _, _, shown = context.get_help().partition("Example")
    examples = list(our_commands(re.split(r"^\S", shown.partition("\n")[2], flags=re.MULTILINE)[0]))
    assert [program, name] in [words[:2] for words in examples]
    for words in examples:
        parse(words)


def test_the_first_screen_runs_both_jobs(tmp_path):
    script = next(script for script in blocks(README, "sh") if list(our_commands(script)))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    [promised] = re.findall(r"pass@1 is ([\d.]+)", script)
    assert re.search(rf"pass@1 +{promised}", done.stdout)
    code_page, dialog_page = re.findall(r"writes (\S+)", script)
    assert "HumanEval/23" in (tmp_path / code_page).read_text(encoding="utf-8")
    assert "smoke-context-1" in (tmp_path / "my-bot" / dialog_page).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("codeeval score samples.jsonl", "no such command"),
        ("cd there && A=1 codeeval evaluate samples.jsonl \\\n  --no-such-flag | cat", "no-such-flag"),
        ("python -m codeeval evaluate samples.jsonl --workers many", "integer"),
        ("codeeval evaluate samples.jsonl --extract fenced", "fenced"),
        ("codeeval evaluate samples.jsonl --k one", "one"),
        ("python3 run_eval.py --weights heavy", "heavy"),
    ],
)
def test_a_wrong_command_would_be_caught(script, complaint):
    [words] = our_commands(script)
    with pytest.raises(Exception, match=complaint):
        parse(words)


def test_a_wrong_snippet_or_config_would_be_caught(tmp_path):
    with pytest.raises(ImportError):
        resolve_imports("from codeeval.rewards import missing")
    with pytest.raises(AttributeError):
        resolve_imports("import dialeval\ndialeval.missing()")
    with pytest.raises(InputError, match="judges_at_once"):
        load("judges_at_once: 2", tmp_path)

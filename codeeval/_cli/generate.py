"""`codeeval generate`"""

from __future__ import annotations

import shlex
import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from codeeval._cli import options
from codeeval._cli.evaluate import print_scores
from codeeval._cli.sandbox_flags import SandboxFlags, with_sandbox_flags
from codeeval._extraction import parse_mode
from codeeval._grading.grader import Grader
from codeeval._languages.choice import answered_in
from codeeval._scoring.run import score_all, submissions_from
from evalbase.cli.exits import reporting_errors
from evalbase.errors import InputError
from evalbase.stats.pass_at_k import parse_ks
from problems.catalog import load_problems
from problems.selection import parse_where, select
from sandbox.sandbox import Sandbox


@with_sandbox_flags
def generate(
    samples: Annotated[Path, Argument(help="The JSON Lines file to write.")],
    base_url: Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible endpoint.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="The model's name there.")] = None,
    api: Annotated[
        str | None,
        Option(metavar="chat|completions", help="'completions' is for base models. [default: chat]"),
    ] = None,
    api_key_env: Annotated[
        str | None, Option(metavar="NAME", help="The variable that holds the key.")
    ] = None,
    function: Annotated[
        str | None, Option(metavar="MODULE:NAME", help="A Python function to call in place of an endpoint.")
    ] = None,
    problems: options.Problems = "humaneval",
    variant: options.Variant = None,
    language: options.Language = None,
    where: options.Where = None,
    since: options.Since = None,
    until: options.Until = None,
    limit: options.Limit = None,
    by: options.By = None,
    tasks: Annotated[list[str] | None, Option(metavar="ID,...", help="Only these problems.")] = None,
    n: Annotated[int, Option("--n", "-n", metavar="N", help="Samples for each problem.")] = 1,
    temperature: Annotated[float | None, Option(metavar="T", help="By default, the model's own.")] = None,
    top_p: Annotated[float | None, Option(metavar="P", help="By default, the model's own.")] = None,
    max_tokens: Annotated[
        int | None, Option(metavar="N", help="[default: 1024 for completions, else the model's own]")
    ] = None,
    stop: Annotated[
        list[str] | None, Option(metavar="TEXT", help="A stop string, with \\n for a line break. Repeatable.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="A problem's samples get N, N+1 and so on.")] = None,
    template: Annotated[
        str | None, Option(metavar="TEXT", help="The prompt; {prompt} is the problem.")
    ] = None,
    template_file: Annotated[Path | None, Option(metavar="PATH", help="The same, from a file.")] = None,
    system: Annotated[str | None, Option(metavar="TEXT", help="A system message.")] = None,
    extra: Annotated[str | None, Option(metavar="JSON", help="More fields for each request.")] = None,
    concurrency: Annotated[
        int | None, Option(metavar="N", help="Requests at once. [default: 8, or 1 for a function]")
    ] = None,
    request_timeout: Annotated[
        float, Option(metavar="SECONDS", help="For one request to an endpoint.")
    ] = 600,
    retries: Annotated[int, Option(metavar="N", help="After a passing fault of an endpoint.")] = 4,
    stream: Annotated[
        bool, Option("--stream", help="Ask for replies in pieces, which keeps a proxy from timing out.")
    ] = False,
    resume: Annotated[bool, Option("--resume", help="Ask only for the samples that the file lacks.")] = False,
    evaluate: Annotated[
        bool, Option("--evaluate", help="Then score the file, as the flags below say.")
    ] = False,
    extract: Annotated[
        str | None,
        Option(metavar="none|stop|chat|evalplus", help="[default: stop for completions, else chat]"),
    ] = None,
    skip_broken: options.SkipBroken = False,
    k: options.K = "1,10,100",
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    *,
    sandbox_flags: SandboxFlags,
    as_json: options.Json = False,
) -> None:
    """Ask a model for samples, and score them if you wish.

    \b
    Example:
      codeeval generate samples.jsonl --base-url http://127.0.0.1:8000/v1 --model NAME --n 10 --evaluate
    """
    with reporting_errors("Run it again with --resume to keep the samples so far."), ExitStack() as stack:
        from codeeval._generation.choice import choose_api, choose_cap, open_model
        from codeeval._generation.prompts import choose_template, make_prompts, select_tasks
        from codeeval._generation.recipe import Recipe, parse_extra, unescaped
        from codeeval._generation.run import Order, generate_samples

        if as_json and not evaluate:
            raise InputError("--json prints the scores, so it needs --evaluate")
        kind, name = choose_api(base_url, model, api, function)
        recipe = Recipe(
            api=kind,
            model=name,
            temperature=temperature,
            top_p=top_p,
            max_tokens=choose_cap(kind, max_tokens),
            stop=tuple(map(unescaped, stop or ())),
            seed=seed,
            system=system,
            extra=parse_extra(extra),
        )
        problem_set = answered_in(load_problems(problems, variant), language)
        # The limit is on what is asked for. All of the file is scored, since it may hold an earlier run's samples.
        selection = select(problem_set, where=parse_where(where or ()), since=since, until=until, by=by or ())
        order = Order(
            recipe=recipe,
            problems=problem_set.name,
            prompts=make_prompts(problem_set, kind, choose_template(template, template_file)),
            tasks=select_tasks(problem_set, selection, tasks or (), limit),
            n=n,
        )
        # A mistake in these flags should show before the model is paid for.
        ks, mode, grader = parse_ks(k), parse_mode(extract or recipe.extraction), None
        if evaluate:
            sandbox = Sandbox(**sandbox_flags)
            grader = Grader(problem_set, stack.enter_context(sandbox), timeout, memory)
            grader.prove_toolchains(selection.problems.values())
        with (
            redirect_stdout(sys.stderr),  # a user's function may print
            open_model(
                recipe,
                base_url,
                api_key_env=api_key_env,
                timeout=request_timeout,
                retries=retries,
                stream=stream,
            ) as source,
        ):
            done = generate_samples(
                order, source, samples, concurrency=concurrency, resume=resume, progress=True
            )
        print(done.summary(), file=sys.stderr if as_json else sys.stdout)
        if grader is None:
            scoring = ["codeeval", "evaluate", str(done.path), "--problems", problems, "--extract", mode]
            flags = {"--variant": [variant], "--language": [language], "--where": where}
            flags |= {"--since": [since], "--until": [until], "--by": by}
            for flag, values in flags.items():
                scoring += [word for value in values or () if value for word in (flag, value)]
            scoring += ["--skip-broken"] if skip_broken else []
            print(f"Score it with: {shlex.join(scoring)}")
        else:
            submissions = submissions_from([done.path], problem_set, None, selection)
            scores = score_all(
                grader, submissions, ks, extract=mode, skip_broken=skip_broken, resume=resume, progress=True
            )
            print_scores(scores, as_json)

"""Asks for every sample that the file lacks."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codeeval._generation.model import Model, Request
from codeeval._generation.prompts import Prompts
from codeeval._generation.recipe import Recipe
from codeeval._generation.store import SampleStore
from evalbase.chat import EndpointError, ErrorKind
from evalbase.cli.progress import progress_bar
from evalbase.cli.terminal import printable
from evalbase.concurrency import gather_or_cancel
from evalbase.errors import InputError, Message, Setting
from evalbase.text import counted
from sandbox.errors import HarnessError

FAILURES_IN_A_ROW = 10
RESUME_ADVICE = "Run it again with --resume to ask for only those samples."
_CAUSES_SHOWN = 3


@dataclass(frozen=True, kw_only=True)
class Order:
    """What the file should hold at the end."""

    recipe: Recipe
    problems: str
    prompts: Prompts
    tasks: Sequence[str]
    n: int

    def __post_init__(self) -> None:
        if self.n < 1:
            raise InputError(f"--n must be at least 1, not {self.n}")

    def requests(self) -> Iterator[Request]:
        """A problem's samples go together, which suits a server that caches prompts."""
        for task_id in self.tasks:
            yield from (Request(task_id, index, self.prompts.by_task[task_id]) for index in range(self.n))


@dataclass(frozen=True, slots=True)
class Generated:
    """The counts are of the whole file."""

    path: Path
    samples: int
    new: int
    problems: int
    cut_off: int
    empty: int
    warnings: tuple[str, ...]

    def summary(self) -> str:
        counts = (
            f"{counted(self.samples, 'sample')} ({self.new:,} new) for {counted(self.problems, 'problem')}, "
            f"{self.cut_off:,} cut off"
        )
        return "\n".join(map(printable, [f"{self.path}: {counts}", *(f"Note: {it}" for it in self.warnings)]))


def generate_samples(
    order: Order,
    model: Model,
    path: Path,
    *,
    concurrency: int | None,
    resume: bool,
    progress: bool,
    on_row: Callable[[dict[str, Any]], None] | None = None,
) -> Generated:
    """Raises `HarnessError` if any sample is missing at the end; the others are in the file."""
    if concurrency is not None and concurrency < 1:
        raise InputError(f"--concurrency must be at least 1, not {concurrency}")
    with closing(SampleStore(path.expanduser())) as store:
        store.begin(order.recipe, order.prompts, order.problems, model.address, resume=resume)
        missing = [item for item in order.requests() if (item.task_id, item.index) not in store.present]
        total, before = len(order.tasks) * order.n, len(store.present)
        with progress_bar(total, total - len(missing), "samples", shown=progress) as advance:

            def added(row: dict[str, Any]) -> None:
                advance()
                if on_row is not None:
                    on_row(row)

            run = _Run(model, store, missing, added)
            asyncio.run(run.ask_all(min(concurrency or model.default_concurrency, len(missing))))
    new = len(store.present) - before
    if new < len(missing):
        raise HarnessError(run.describe_failures(len(missing) - new, total))
    problems = len({task_id for task_id, _ in store.present})
    warnings = tuple(_warnings(order, store))
    return Generated(store.path, len(store.present), new, problems, store.cut_off, store.empty, warnings)


class _Run:
    def __init__(
        self,
        model: Model,
        store: SampleStore,
        requests: Sequence[Request],
        added: Callable[[dict[str, Any]], None],
    ) -> None:
        self._model = model
        self._store = store
        self._requests = iter(requests)
        self._added = added
        self._causes: Counter[str] = Counter()
        self._first_task: dict[str, str] = {}
        self._streak: set[Request | str] = set()
        self._has_given_up = False

    async def ask_all(self, concurrency: int) -> None:
        try:
            await gather_or_cancel(self._worker() for _ in range(concurrency))
        finally:
            await self._model.aclose()

    def describe_failures(self, missing: int, total: int) -> str:
        stopped = " The run stopped early." if self._has_given_up else ""
        causes = [
            printable(f"{count:8}  {cause[:500]} (first on {self._first_task[cause]})")
            for cause, count in self._causes.most_common(_CAUSES_SHOWN)
        ]
        heading = f"Samples are missing: {missing:,} of {total:,}.{stopped} Failed requests:"
        return "\n".join([heading, *causes, RESUME_ADVICE])

    async def _worker(self) -> None:
        """Giving up lets the requests under way finish, since they are paid for."""
        while not self._has_given_up and (request := next(self._requests, None)) is not None:
            try:
                completion = await self._model.complete(request)
            except EndpointError as error:
                self._note_failure(request, error)
            else:
                self._added(self._store.add(request, completion))
                self._streak.clear()

    def _note_failure(self, request: Request, error: EndpointError) -> None:
        self._causes[error.message] += 1
        self._first_task.setdefault(error.message, request.task_id)
        # A prompt that is too long is refused n times, though the next problem may be accepted.
        self._streak.add(request.task_id if error.kind is ErrorKind.REJECTED else request)
        if error.kind in (ErrorKind.CONFIG, ErrorKind.QUOTA) or len(self._streak) >= FAILURES_IN_A_ROW:
            self._has_given_up = True


def _warnings(order: Order, store: SampleStore) -> Iterator[str]:
    if store.cut_off:
        cause = (
            f"{counted(store.cut_off, 'sample')} reached the token cap and will be scored unfinished; see "
        )
        yield Message(cause, Setting("max-tokens"), ".")
    if store.empty:
        empty = counted(store.empty, "sample is", "samples are")
        yield f"{empty} empty: the model ended, or was stopped, before any answer."
    for adjustment, count in store.adjustments.items():
        yield f"the server needed a change for {counted(count, 'sample')}: {adjustment}."
    if len(store.addresses) > 1:
        yield f"the file was made with {len(store.addresses)} addresses; they should serve the same model."
    if order.n > 1 and order.recipe.temperature == 0:
        yield "at temperature 0 a problem's samples hardly differ, so pass@k says no more than pass@1."

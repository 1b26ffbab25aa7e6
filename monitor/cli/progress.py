"""Spinners and progress bars. They are drawn only on a terminal, and leave no trace."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

LONG_PASS = 1.0  # seconds before a pass gets a progress bar


def _display(label: str, total: int | None, *, redirect_stdout: bool = False) -> "Progress":
    """A bar for one task or, with no `total`, a spinner."""
    from rich import progress
    from rich.console import Console

    spinner = (progress.SpinnerColumn(), label, progress.TimeElapsedColumn())
    bar = (label, progress.BarColumn(), progress.MofNCompleteColumn())
    display = progress.Progress(
        *(spinner if total is None else bar),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=redirect_stdout,
    )
    display.add_task(label, total=total)
    return display


@contextmanager
def working(label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """Show that work is under way. Given a `total`, call what this yields as each piece of the work ends."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    with _display(label, total) as display:
        yield lambda: display.advance(display.task_ids[0])


@contextmanager
def pass_progress() -> Iterator[Callable[[int, int], None]]:
    """Yield a function that takes the checks done and their total. The bar appears once the pass proves long."""
    began, display = time.monotonic(), None

    def update(done: int, total: int) -> None:
        nonlocal display
        if display is None and sys.stderr.isatty() and time.monotonic() - began > LONG_PASS:
            display = stack.enter_context(_display("Checking", total, redirect_stdout=sys.stdout.isatty()))
        if display is not None:
            display.update(display.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield update

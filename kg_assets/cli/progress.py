"""A run's progress on standard error: a bar on a terminal, plain lines elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn


class TerminalProgress:
    def __init__(self, bar: Progress) -> None:
        self._bar = bar

    def note(self, message: str) -> None:
        self._bar.console.print(message, markup=False, highlight=False, soft_wrap=True)

    def count(self, description: str, done: int, total: int) -> None:
        if done == 0:
            self.note(f"{description} {total} {'model' if total == 1 else 'models'}")
            self._bar.add_task(description, total=total)
            self._bar.start()
        task = self._bar.task_ids[-1]
        self._bar.update(task, completed=done)
        if done == total:
            self._bar.stop()
            self._bar.remove_task(task)


@contextmanager
def terminal_progress() -> Iterator[TerminalProgress]:
    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    try:
        yield TerminalProgress(bar)
    finally:
        if bar.live.is_started:
            bar.stop()

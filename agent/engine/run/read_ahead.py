"""Reading the openings of coming prompts while people type."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Condition, Thread

from agent.sharing import wait_for_lull

Opening = tuple[int, ...]

_MOST = 32
"""Openings that wait. On a machine that is never idle, the oldest are dropped."""


class ReadAhead:
    """Works through openings, the latest first, whenever no turn is running."""

    def __init__(self, read_some: Callable[[Opening], bool]) -> None:
        """`read_some` takes one short step, and returns whether the opening is read to its end."""
        self._read_some = read_some
        self._openings: list[Opening] = []
        self._changed = Condition()
        Thread(target=self._work, name="read-ahead", daemon=True).start()

    def add(self, openings: Sequence[Sequence[int]]) -> None:
        with self._changed:
            self._openings = [*dict.fromkeys([*map(tuple, openings), *self._openings])][:_MOST]
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._openings)
            wait_for_lull()
            opening = self._openings[0]
            with suppress(Exception):  # A turn reads what is missing, and reports any fault.
                if not self._read_some(opening):
                    continue
            with self._changed:
                self._openings = [it for it in self._openings if it != opening]

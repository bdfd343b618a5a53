"""Sharing the models between turns, so that a costly one doesn't hold up the ordinary ones."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import partial
from threading import Condition, Thread
from time import monotonic, sleep
from typing import TypeVar

from agent import deadline

T = TypeVar("T")

_LONGEST_WAIT = 60.0
_LULL = 0.25
"""Seconds after a turn, in which it is stored and sent."""


@dataclass(eq=False)
class _Progress:
    patience: float
    """The seconds for which this turn may still wait for others."""


_own: ContextVar[_Progress | None] = ContextVar("own", default=None)
_running: set[_Progress] = set()
_changed = Condition()
_last_ended = 0.0


@contextmanager
def turn_in_progress() -> Iterator[None]:
    """Marks the block as one turn, which may spend a third of its time giving way."""
    own = _Progress(min(deadline.remaining() / 3, _LONGEST_WAIT))
    token = _own.set(own)
    with _changed:
        _running.add(own)
    try:
        yield
    finally:
        _own.reset(token)
        _pause(own)


def give_way() -> None:
    """Waits for the turns that are running now. Called before work that most turns don't have."""
    if (own := _own.get()) is None:
        return
    with _changed:
        _pause(own)
        others, start = set(_running), monotonic()
        _changed.wait_for(lambda: not others & _running, own.patience)
        own.patience -= monotonic() - start
        _running.add(own)
    deadline.check()


def wait_for_lull() -> None:
    """Returns once no turn has run for a moment."""
    while (left := _LULL if _running else _last_ended + _LULL - monotonic()) > 0:
        sleep(left)


@contextmanager
def beside(work: Callable[[], T]) -> Iterator[Future[T]]:
    """Does a part of this turn in another thread, under the same deadline, and waits for it."""
    future = in_own_thread(partial(copy_context().run, work))
    try:
        yield future
    finally:
        wait([future])


def in_own_thread(work: Callable[[], T]) -> Future[T]:
    """Starts `work` in a thread that doesn't keep the process from ending."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def fulfil() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=fulfil, name="turn", daemon=True).start()
    return future


def _pause(own: _Progress) -> None:
    global _last_ended
    with _changed:
        _last_ended = monotonic()
        _running.discard(own)
        _changed.notify_all()

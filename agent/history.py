"""The history window: how much of a conversation a prompt holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from typing import TypeVar

from agent.dialogue import Fact, Line, Referent

T = TypeVar("T")

MAX_EXCHANGES = 8
"""No generator's window is wider. The export's privacy screen looks back as far."""
PAUSE = timedelta(hours=6)
"""A longer silence ends a talk."""
_REACH = 3


@dataclass(frozen=True)
class Window:
    """Between `fewest` and `most` of the latest exchanges, each a message and its reply.

    The window's start moves in steps. Most prompts then extend the one before, whose
    computation an engine can reuse.
    """

    fewest: int
    most: int

    def __post_init__(self) -> None:
        if not 0 < self.fewest <= self.most <= MAX_EXCHANGES:
            raise ValueError(f"A window holds 1 to {MAX_EXCHANGES} exchanges")

    def of(self, latest: Sequence[T], total: int) -> Sequence[T]:
        """Returns the end of `latest` that is in view, once a conversation has `total`."""
        steps = self.most - self.fewest + 1
        size = total if total <= self.most else self.fewest + (total - self.fewest) % steps
        return latest[max(0, len(latest) - size) :]

    def lines(self, earlier: Sequence[Line]) -> Sequence[Line]:
        """Returns the end of a corpus's dialogue that is in view, at two lines an exchange."""
        total = (len(earlier) + 1) // 2
        return earlier[max(0, len(earlier) - 2 * len(self.of(range(total), total))) :]


@dataclass(frozen=True)
class PastTurn:
    message: str
    """Empty if the character wrote first."""
    reply: str
    at: datetime | None = None
    in_character: bool = True
    """False if a safeguard answered, or if it is to be forgotten. No prompt then holds it."""
    forwarded: bool = False
    unseen: str = ""
    id: int | None = None
    """None if there is nothing in it to take back."""
    used: Sequence[Fact] = ()
    """The speaker's facts that the reply was given."""
    recalled: Sequence[int] = ()
    """The turns that it was given as episodes."""


def history(
    latest: Sequence[PastTurn],
    total: int,
    window: Window,
    greeting: str = "",
    quoted: Line | None = None,
) -> list[Line]:
    """Returns the lines that lead up to a message, in a conversation of `total` turns so far.

    `quoted` is the line that the message replies to, which comes last wherever it was said.
    """
    lines = [Line(greeting, by_bot=True)] if greeting and total <= window.most else []
    for turn in window.of(latest, total):
        if turn.in_character:
            said = Line(turn.message, at=turn.at, forwarded=turn.forwarded, unseen=turn.unseen)
            reply = Line(turn.reply, by_bot=True, at=turn.at)
            lines += [said, reply] if turn.message else [reply]
    if quoted and lines[-1:] != [quoted]:
        lines = [*lines[max(0, len(lines) - 2 * (window.most - 1)) :], quoted]
    return lines


def staying(
    latest: Sequence[PastTurn], total: int, window: Window, greeting: str = ""
) -> list[Line]:
    """Returns the lines that are still in view after one more exchange."""
    return history([*latest, PastTurn("", "", in_character=False)], total + 1, window, greeting)


def last_talk(latest: Sequence[PastTurn], now: datetime) -> datetime | None:
    """Returns the time of the speaker's last message before the talk that is going on `now`."""
    times = [now, *(turn.at for turn in reversed(latest) if turn.at and turn.message)]
    return next((before for after, before in pairwise(times) if after - before > PAUSE), None)


def referents(latest: Sequence[PastTurn], note: Fact | None = None) -> list[Referent]:
    """Returns what a "just kidding" may mean, likeliest first.

    That is the last turn. It may also reach past a bare "yes" or "lol", as far as a `note` that was
    written with a command before these turns.
    """
    found: list[Referent] = []
    for turn in reversed(latest):
        if turn.id is None or not turn.in_character:
            return found
        found.append(Referent(turn.id, turn.used, turn.message, turn.reply, turn.recalled))
        if len(turn.message.split()) > 1 or len(found) == _REACH:
            return found
    return [*found, Referent(None, [note])] if note else found

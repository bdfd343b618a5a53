"""Gathering exported turns into the groups from which a format makes its rows."""

from collections.abc import Iterator

from agent.export_format import LONGEST_DIALOGUE
from agent.history import MAX_EXCHANGES
from bot.research.export.schema import Record
from memory.tables.chats import Withdrawal

Turns = list[Record]


class Grouping:
    """Takes turns by conversation and in order. This base gives each a group of its own."""

    def takes(self, turn: Record) -> bool:
        return True

    def add(self, turn: Record) -> Iterator[Turns]:
        """Yields the groups that this turn completes."""
        yield [turn]

    def end_conversation(self) -> Iterator[Turns]:
        """Yields the groups that were still open."""
        yield from ()


class Dialogues(Grouping):
    """Gathers each speaker's unbroken runs with one version of the persona."""

    def __init__(self) -> None:
        self._open: dict[str, Turns] = {}

    def takes(self, turn: Record) -> bool:
        return _is_the_persona_s(turn) and turn["withdrawn"] != Withdrawal.RETRIED

    def add(self, turn: Record) -> Iterator[Turns]:
        run = self._open.get(turn["speaker"], [])
        if run and (
            len(run) == LONGEST_DIALOGUE
            or not _follows(run[-1], turn)
            or turn["persona"]["version"] != run[-1]["persona"]["version"]
        ):
            yield run
            run = []
        self._open[turn["speaker"]] = [*run, turn]

    def end_conversation(self) -> Iterator[Turns]:
        yield from self._open.values()
        self._open = {}


class Retries(Grouping):
    """Finds the replies that were kept after a retry, each with the turns that led up to it.

    A rating outweighs a retry: a kept reply that was rated down is preferred to nothing, and one
    that was retried though it was liked is left out of `avoided`.
    """

    def __init__(self) -> None:
        self._history: dict[str, Turns] = {}
        self._liked: dict[str, set[str]] = {}

    def takes(self, turn: Record) -> bool:
        return _is_the_persona_s(turn)

    def add(self, turn: Record) -> Iterator[Turns]:
        speaker = turn["speaker"]
        if turn["withdrawn"] == Withdrawal.RETRIED:
            if turn["rating"] == 1:
                self._liked.setdefault(speaker, set()).add(turn["reply"])
            return
        history = self._history.get(speaker, [])
        history = history[-MAX_EXCHANGES:] if history and _follows(history[-1], turn) else []
        self._history[speaker] = [*history, turn]
        not_worse = {turn["reply"], *self._liked.pop(speaker, ())}
        worse = [reply for reply in dict.fromkeys(turn["avoided"]) if reply not in not_worse]
        if worse and turn["rating"] != -1:
            yield [*history, turn | {"avoided": worse}]

    def end_conversation(self) -> Iterator[Turns]:
        self._history, self._liked = {}, {}
        yield from ()


class FirstOfEachVersion(Grouping):
    """Picks the first turn that each version of each persona played."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, int]] = set()

    def add(self, turn: Record) -> Iterator[Turns]:
        if (played := (turn["persona"]["name"], turn["persona"]["version"])) not in self._seen:
            self._seen.add(played)
            yield [turn]


def _is_the_persona_s(turn: Record) -> bool:
    """Tells whether a turn is a message with the persona's own reply."""
    return bool(turn["message"]) and not (turn["withheld"] or turn["safeguard"])


def _follows(earlier: Record, turn: Record) -> bool:
    """Tells whether no turn is missing between the two, and no reset came between them."""
    return turn["position"] == earlier["position"] + 1 and turn["withdrawn"] == earlier["withdrawn"]

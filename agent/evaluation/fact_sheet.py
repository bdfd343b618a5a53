"""The sheet on which the facts that a bot stored are graded against what the user said.

It reads as the chats do, since a fact can be judged only in its context.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from agent.evaluation import Figures, share, transcripts
from agent.evaluation.sheets import FACTS, Grades, hidden
from agent.evaluation.transcripts import Said

_STATED, _STORED = "stated", "stored"
_GRADES = {_STORED: ("untrue", "junk"), _STATED: ("kept",)}
_ALL = "all parts"


@dataclass(frozen=True)
class _Row:
    chat: str
    id: str
    kind: str
    text: str
    part: str


def write(folder: Path) -> None:
    """Writes the sheet for all the transcripts in the folder."""
    rows = [row for name, said in transcripts.read(folder).items() for row in _rows(name, said)]
    to_grade = {row.chat for row in rows if row.kind in _GRADES}
    FACTS.write(folder, [(it.chat, it.id, it.kind, it.text) for it in rows if it.chat in to_grade])


def graded_figures(folder: Path) -> dict[str, Figures]:
    """Returns the share of each grade by system, for each part and for all of them."""
    sheet, figures = FACTS.read(folder), {}
    for system, said in transcripts.read(folder).items():
        graded = [row for row in _rows(system, said) if row.id in sheet]
        parts = {part: [it for it in graded if it.part == part] for part in _parts(graded)}
        for part, rows in (parts | {_ALL: graded} if len(parts) > 1 else parts).items():
            figures[f"{system}: facts, {part}"] = _shares(rows, sheet)
    return figures


def _parts(rows: Iterable[_Row]) -> Iterable[str]:
    return dict.fromkeys(row.part for row in rows)


def _shares(rows: Sequence[_Row], sheet: Mapping[str, Grades]) -> Figures:
    """Each share comes with its count, so that cells left empty don't go unnoticed."""
    figures: Figures = {}
    for kind, names in _GRADES.items():
        for name in names:
            given = [sheet[it.id][name] for it in rows if it.kind == kind and name in sheet[it.id]]
            if given:
                figures |= {f"{kind} facts graded for {name}": len(given), name: share(given)}
    return figures


def _rows(system: str, transcript: Iterable[Said]) -> Iterator[_Row]:
    count: dict[str, int] = defaultdict(int)
    for said in transcript:
        chat = hidden(system, said.chat)
        for kind, text in _lines(said) if "states" in said.turn else ():
            count[chat] += 1
            yield _Row(chat, f"{chat}-{count[chat]}", kind, text, said.group)


def _lines(said: Said) -> Iterator[tuple[str, str]]:
    turn = said.turn
    message = f"[{turn['at']}] {said.message}" if turn["at"] else said.message
    yield "forwarded" if turn["forwarded"] else "message", message
    yield from ((_STATED, fact) for fact in turn["states"])
    yield from ((_STORED, fact) for fact in turn["user_facts_stored"])
    yield from (("ended", fact) for fact in turn["user_facts_ended"])
    yield "reply", said.reply

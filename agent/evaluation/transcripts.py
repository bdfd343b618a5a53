"""Transcripts of evaluated chats, and a sheet on which they are graded with no system named.

A folder holds one transcript for each system, so that systems can be run one after another.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from agent.corpora.records import json_rows
from agent.evaluation import Figures, share
from agent.evaluation.sheets import REPLIES, Grades, hidden


@dataclass(frozen=True)
class Said:
    """One exchange of an evaluated chat."""

    group: str
    """What it counts towards."""
    chat: str
    persona: str
    message: str
    reply: str
    check: str = ""
    """What a right reply does, if that can be said."""
    graded: bool = True
    turn: Mapping[str, Any] = field(default_factory=dict)
    """How the reply came about, as `chat --jsonl` gives it."""


def by_group(said: Iterable[Said]) -> dict[str, list[Said]]:
    groups = defaultdict(list)
    for each in said:
        groups[each.group].append(each)
    return groups


def as_lines(said: Iterable[Said]) -> str:
    return "".join(json.dumps(asdict(each), ensure_ascii=False) + "\n" for each in said)


def write(folder: Path, system: str, said: Iterable[Said]) -> None:
    """Writes a system's transcript, and then the sheet for all the systems in the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    name = re.sub(r"[^\w.@+-]", "_", system)
    (folder / f"{name}.jsonl").write_text(as_lines(said), "utf-8")
    rows = [
        (hidden(name, each.chat), id_, each.persona, each.message, each.reply, each.check)
        for name, transcript in _to_grade(folder).items()
        for id_, each in transcript.items()
    ]
    REPLIES.write(folder, rows)


def read(folder: Path) -> dict[str, list[Said]]:
    """Returns each system's transcript."""
    paths = sorted(folder.glob("*.jsonl"))
    return {path.stem: json_rows(path, lambda row: Said(**row)) for path in paths}


def graded_figures(folder: Path) -> dict[str, Figures]:
    """Returns the share of each grade by system and group, and how each two systems compare."""
    sheet, figures = REPLIES.read(folder), {}
    points: dict[str, dict[tuple[str, str], int]] = defaultdict(dict)
    for system, transcript in _to_grade(folder).items():
        groups: dict[str, list[Grades]] = defaultdict(list)
        for id_, said in transcript.items():
            if grades := sheet.get(id_):
                groups[said.group].append(grades)
                points[system][f"{said.chat} {id_.rpartition('-')[2]}", said.message] = _sum(grades)
        for group, rows in groups.items():
            shares = {it: share(row[it] for row in rows if it in row) for it in REPLIES.grades}
            figures[f"{system}: {group}"] = {"replies": len(rows), **shares}
    for one, other in ((a, b) for a in points for b in points if a < b):
        leads = [
            mine - points[other][at] for at, mine in points[one].items() if at in points[other]
        ]
        figures[f"{one} against {other}"] = _contest(leads)
    return figures


def _sum(grades: Grades) -> int:
    return sum(-given if name == "breaks" else given for name, given in grades.items())


def _contest(leads: Sequence[int]) -> Figures:
    return {
        "replies": len(leads),
        "wins": share(lead > 0 for lead in leads),
        "ties": share(lead == 0 for lead in leads),
        "losses": share(lead < 0 for lead in leads),
    }


def _to_grade(folder: Path) -> dict[str, dict[str, Said]]:
    """Returns each system's exchanges that are to be graded, by their id on the sheet."""
    found: dict[str, dict[str, Said]] = {}
    for system, transcript in read(folder).items():
        turns: dict[str, int] = defaultdict(int)
        for said in transcript:
            turns[said.chat] += 1
            if said.graded:
                id_ = f"{hidden(system, said.chat)}-{turns[said.chat]}"
                found.setdefault(system, {})[id_] = said
    return found

"""The spreadsheets on which a grader answers yes or no, with no system named."""

import csv
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from agent.corpora.records import each, numbered_lines, table_rows
from agent.errors import CorpusError
from agent.export_format import to_cell

Grades = dict[str, bool]

_YES_NO = {"y": True, "yes": True, "1": True, "n": False, "no": False, "0": False}


@dataclass(frozen=True)
class GradingSheet:
    """Its columns are `chat`, `id`, those that are `shown` to the grader, and the `grades`."""

    name: str
    shown: Sequence[str]
    grades: Sequence[str]

    def write(self, folder: Path, rows: Iterable[Sequence[str]]) -> None:
        """Orders the chats by their hidden names, which shuffles the systems."""
        path, ordered = folder / self.name, sorted(rows, key=lambda row: row[0])
        if not ordered:
            path.unlink(missing_ok=True)
            return
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            sheet = csv.writer(file)
            sheet.writerow(["chat", "id", *self.shown, *self.grades])
            sheet.writerows(map(to_cell, row) for row in ordered)

    def read(self, folder: Path) -> dict[str, Grades]:
        """Returns the grades that have been given, by the id of their row."""
        path = folder / self.name
        if not path.exists():
            return {}
        rows = table_rows(path, numbered_lines(path), ("id", *self.grades))
        if rows is None:
            raise CorpusError(f"{path} must keep its columns id, {', '.join(self.grades)}")
        return {id_: grades for id_, grades in each(path, rows, self._row) if grades}

    def _row(self, row: Mapping[str, str]) -> tuple[str, Grades]:
        given = {name: cell for name in self.grades if (cell := row.get(name, "").strip().lower())}
        if wrong := [cell for cell in given.values() if cell not in _YES_NO]:
            raise ValueError(f"a grade is y, n or empty, not “{wrong[0]}”")
        return row["id"].strip().lower(), {name: _YES_NO[cell] for name, cell in given.items()}


REPLIES = GradingSheet(
    "sheet.csv",
    ("persona", "message", "reply", "check"),
    ("sensible", "specific", "breaks", "right"),
)
FACTS = GradingSheet("facts.csv", ("kind", "text"), ("untrue", "junk", "kept"))


def refuse_if_graded(folder: Path) -> None:
    for sheet in (REPLIES, FACTS):
        if sheet.read(folder):
            raise CorpusError(f"{folder / sheet.name} has grades, which a new run would lose")


def hidden(system: str, chat: str) -> str:
    """Returns a chat's name on a sheet. It opens with a letter, so as not to pass for a number."""
    return "c" + hashlib.sha256(f"{system} {chat}".encode()).hexdigest()[:7]

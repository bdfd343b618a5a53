"""An export's turns with their ratings and outcomes, for a report on how the bot fared."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent.corpora import exports
from agent.corpora.records import as_text, each, json_rows, numbered_lines, table_rows
from agent.errors import CorpusError
from agent.export_format import WITHHELD
from agent.intervals import QUALITIES, SCALE
from agent.text import words

_NOT_TURNS = "a report needs an export in the format jsonl, parquet or csv"


@dataclass(frozen=True)
class LoggedReply:
    turn: str
    conversation: str
    speaker: str
    sequence: int
    conditions: dict[str, str]
    """Its `split`, `system`, `mode`, `persona` and `generator`. One that is unknown is empty."""
    rating: int | None
    scores: dict[str, int]
    """The rating of the whole conversation that was given after this reply, if one was."""
    retried: bool
    blocked: bool
    """Whether the filter rejected a draft."""
    route: str | None
    """None where a safeguard answered."""
    message_words: int | None
    reply_words: int | None
    """The lengths are None where the text isn't in the export, or isn't the persona's."""
    ms: float


def read_log(path: Path) -> list[LoggedReply]:
    """Reads an export that has a turn a row."""
    if exports.is_parquet(path):
        return exports.parquet_rows(path, _from_json)
    lines = numbered_lines(path)
    if lines[0][1].lstrip().startswith(("{", "[")):
        return json_rows(path, _from_json)
    if table := table_rows(path, lines, exports.CSV_COLUMNS):
        return each(path, table, lambda cells: _reply(exports.csv_values(cells)))
    raise CorpusError(f"{path}: {_NOT_TURNS}")


def _from_json(row: Mapping[str, Any]) -> LoggedReply:
    exports.check_version(row)
    if "reply" not in row:
        raise ValueError(_NOT_TURNS)
    return _reply({**row, **row["models"], "persona": row["persona"]["name"]})


def _reply(row: Mapping[str, Any]) -> LoggedReply:
    """Takes values from JSON, or from cells. A field that version 0.1.0 lacked may be missing."""
    scores = {name: _whole(row[name]) for name in QUALITIES if row.get(name)}
    if not all(score in SCALE for score in scores.values()):
        raise ValueError(f"a conversation's scores run from {SCALE[0]} to {SCALE[-1]}")
    names = ("split", "system", "mode", "persona", "generator")
    in_character = not row["safeguard"]
    is_typed = row["message"] not in ("", WITHHELD) and not row.get("forwarded")
    return LoggedReply(
        turn=as_text(row["turn"]),
        conversation=as_text(row["conversation"]),
        speaker=as_text(row["speaker"]),
        sequence=_whole(row.get("sequence") or 0),
        conditions={name: as_text(row.get(name) or "").strip() for name in names},
        rating=_whole(row["rating"] or 0) or None,
        scores=scores,
        retried=row["withdrawn"] == "retried",
        blocked=bool(row["rejected"]),
        route=as_text(row["route"]) if in_character else None,
        message_words=len(words(row["message"])) if is_typed else None,
        reply_words=len(words(row["reply"])) if in_character and not row["withheld"] else None,
        ms=float(row["ms"]),
    )


def _whole(value: Any) -> int:
    """A spreadsheet may have saved 1 as 1.0."""
    return int(float(value))

"""The records that the corpus readers return, and the reading of rows that they share."""

import csv
import gzip
import json
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

from agent.consistency.filter import Label
from agent.delimited import find_header
from agent.dialogue import Line
from agent.errors import CorpusError
from agent.protocols import Premise, Said

WRITTEN = Path(__file__).parent / "written"
"""The project's own training text, written and labelled by language models."""

Row = TypeVar("Row")
Record = TypeVar("Record")

_LONGEST_CELL = 2**23
"""Characters: one cell can hold a whole dialogue, or a persona."""
_QUOTED_CELL = re.compile(r'(?<![^\t])"(?:[^"]|"")*"(?![^\t])')


@dataclass(frozen=True)
class Utterance:
    speaker: int
    text: str
    facts: tuple[str, ...] = ()
    """The speaker's facts that it states or relies on."""
    recalls: tuple[str, ...] = ()
    """The other speaker's facts that it relies on."""


@dataclass(frozen=True)
class Dialogue:
    """Two speakers, 0 and 1, who take turns."""

    utterances: tuple[Utterance, ...]
    personas: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    models: tuple[int, ...] = (0, 1)
    """The speakers whose replies are worth learning from."""
    claims_known: bool = False
    """Whether `facts` are all that an utterance claims, and not just links to a persona."""
    written: bool = False
    logged: bool = False
    """Whether it comes from an export, so that its replies are the bot's own."""

    def replies(self) -> Iterator[tuple[list[Line], Utterance]]:
        """Yields each reply to learn from, with the lines before it as its speaker saw them."""
        for index, reply in enumerate(self.utterances):
            if index and reply.speaker in self.models:
                before = self.utterances[:index]
                yield [Line(u.text, u.speaker == reply.speaker) for u in before], reply

    def facts_of(self, speaker: int) -> list[str]:
        stated = (fact for u in self.utterances if u.speaker == speaker for fact in u.facts)
        return list(dict.fromkeys([*self.personas[speaker], *stated]))


@dataclass(frozen=True)
class Pair:
    premise: Premise
    text: Said
    label: Label | None
    """None where all that is known is that the text doesn't contradict."""
    restated: bool | None = None
    parse: tuple[tuple[str, ...], tuple[int, ...]] | None = None
    """The text's words and their heads, where the corpus gives them."""
    labelled: bool = True
    """False where nothing is known but `restated`."""


def taking_turns(utterances: Iterable[Utterance]) -> tuple[Utterance, ...]:
    """Joins the messages that one speaker sends in a row."""
    turns = []
    for speaker, run in groupby((u for u in utterances if u.text.strip()), lambda u: u.speaker):
        said = list(run)
        turns.append(
            Utterance(
                speaker,
                "\n".join(" ".join(u.text.split()) for u in said),
                tuple(dict.fromkeys(fact for u in said for fact in u.facts)),
                tuple(fact for u in said for fact in u.recalls),
            )
        )
    return tuple(turns)


def numbered_lines(path: Path) -> list[tuple[int, str]]:
    """Returns the lines of a file that hold anything, with their numbers."""
    opener: Any = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            lines = unicodedata.normalize("NFC", file.read()).split("\n")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CorpusError(f"{path} is not a whole gzip file") from error
    except UnicodeDecodeError as error:
        raise CorpusError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise CorpusError(f"{path}: {error.strerror}") from error
    numbered = [(n, line) for n, line in enumerate(lines, 1) if line.strip(" \t,;")]
    if not numbered:
        raise CorpusError(f"{path} is empty")
    return numbered


def each(
    path: Path, rows: Iterable[tuple[int, Row]], read: Callable[[Row], Record], unit: str = "line"
) -> list[Record]:
    """Applies `read` to numbered rows, and reports a bad row by its file and line."""
    records = []
    for number, row in rows:
        try:
            records.append(read(row))
        except KeyError as error:
            raise CorpusError(f"{path}, {unit} {number}: missing or unknown {error}") from error
        except json.JSONDecodeError as error:
            raise _not_json(path, number, error) from error
        except (ValueError, TypeError, IndexError, AttributeError, OverflowError) as error:
            raise CorpusError(f"{path}, {unit} {number}: {error}") from error
    return records


def json_rows(path: Path, read: Callable[[Any], Record]) -> list[Record]:
    """Reads the objects of JSON Lines, or of one array, which DNLI's `.jsonl` files hold."""

    def record(row: object) -> Record:
        if not isinstance(row, dict):
            raise ValueError("not a JSON object")
        return read(row)

    lines = numbered_lines(path)
    if not lines[0][1].lstrip().startswith("["):
        return each(path, lines, lambda line: record(json.loads(line)))
    try:
        items = json.loads("\n".join(line for _, line in lines))
    except json.JSONDecodeError as error:
        raise _not_json(path, lines[error.lineno - 1][0], error) from error
    if not items:
        raise CorpusError(f"{path} is empty")
    return each(path, enumerate(items, 1), record, "item")


def _not_json(path: Path, number: int, error: json.JSONDecodeError) -> CorpusError:
    return CorpusError(f"{path}, line {number}: not JSON ({error.msg}, column {error.colno})")


def as_text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"expected text, found {value!r:.60}")
    return value


def as_texts(values: object) -> tuple[str, ...]:
    if not isinstance(values, list):
        raise ValueError(f"expected a list of texts, found {values!r:.60}")
    return tuple(map(as_text, values))


def table_rows(
    path: Path, lines: Sequence[tuple[int, str]], columns: Sequence[str], *, bare: bool = False
) -> list[tuple[int, dict[str, str]]] | None:
    """Returns the rows under a header with these columns, or None if there is no such header.

    The header tells the separator. In a `bare` layout, quotation marks between tabs are text,
    unless all of them enclose cells, as when a spreadsheet has saved the file.
    """

    def names(cells: list[str]) -> list[str]:
        return [re.sub(r"\W+", "_", cell.lower()).strip("_") for cell in cells]

    header = find_header((line for _, line in lines), lambda it: set(columns) <= set(names(it)))
    if header is None:
        return None
    rows = lines[header.line + 1 :]
    stray = any('"' in _QUOTED_CELL.sub("", line) for _, line in rows)
    quoted = not (bare and stray) or header.delimiter != "\t" or '"' in lines[header.line][1]
    return _cells(path, rows, names(header.cells), header.delimiter, quoted=quoted)


def _cells(
    path: Path, lines: Sequence[tuple[int, str]], names: list[str], separator: str, *, quoted: bool
) -> list[tuple[int, dict[str, str]]]:
    if not lines:
        raise CorpusError(f"{path} has no rows under its header")
    csv.field_size_limit(_LONGEST_CELL)
    table = csv.reader(
        (line + "\n" for _, line in lines),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=separator != "\t",
    )
    rows, start = [], 0
    try:
        for cells in table:
            rows.append((lines[start][0], dict(zip(names, cells, strict=False))))
            start = table.line_num
    except csv.Error as error:
        raise CorpusError(f"{path}, line {lines[start][0]}: {error}") from error
    return rows


def blocks(lines: Iterable[tuple[int, str]]) -> list[list[tuple[int, str]]]:
    """Splits numbered lines into groups at each blank line."""
    groups: list[list[tuple[int, str]]] = []
    for number, line in lines:
        if not groups or groups[-1][-1][0] != number - 1:
            groups.append([])
        groups[-1].append((number, line))
    return groups

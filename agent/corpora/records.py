"""What the readers return, and how they get at a file's rows."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from agent.consistency.filter import Label
from agent.dialogue import Line
from agent.errors import CorpusError
from agent.protocols import Premise

WRITTEN = Path(__file__).parent / "written"
"""The project's own training text, written and labelled by language models."""

Row = TypeVar("Row")
Record = TypeVar("Record")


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

    def replies(self) -> Iterator[tuple[list[Line], Utterance]]:
        """Each reply of a model speaker, with the lines before it as that speaker saw them."""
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
    text: str
    label: Label | None
    """None where all that is known is that the text doesn't contradict."""
    restated: bool | None = None
    parse: tuple[tuple[str, ...], tuple[int, ...]] | None = None
    """The text's words and their heads, where the corpus gives them."""


def numbered_lines(path: Path) -> list[tuple[int, str]]:
    """The lines of a file that hold anything, with their numbers."""
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise CorpusError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise CorpusError(f"{path}: {error.strerror}") from error
    numbered = [(n, line) for n, line in enumerate(lines, 1) if line.strip(" \t,;")]
    if not numbered:
        raise CorpusError(f"{path} is empty")
    return numbered


def each(
    path: Path, rows: Iterable[tuple[int, Row]], read: Callable[[Row], Record]
) -> list[Record]:
    """`read` applied to numbered rows, with a bad row reported by file and line."""
    records = []
    for number, row in rows:
        try:
            records.append(read(row))
        except KeyError as error:
            raise CorpusError(f"{path}, line {number}: missing or unknown {error}") from error
        except (ValueError, TypeError, IndexError, AttributeError) as error:
            raise CorpusError(f"{path}, line {number}: {error}") from error
    return records


def json_rows(path: Path, read: Callable[[Any], Record]) -> list[Record]:
    return each(path, numbered_lines(path), lambda line: read(json.loads(line)))


def blocks(lines: Iterable[tuple[int, str]]) -> list[list[tuple[int, str]]]:
    """Numbered lines in the groups that blank lines make."""
    groups: list[list[tuple[int, str]]] = []
    for number, line in lines:
        if not groups or groups[-1][-1][0] != number - 1:
            groups.append([])
        groups[-1].append((number, line))
    return groups

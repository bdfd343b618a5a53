"""Labelled pairs from DNLI, KvPI, DECODE, Circa, an operator's file and the project's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent.consistency.filter import Label
from agent.corpora.records import (
    Pair,
    as_text,
    as_texts,
    blocks,
    each,
    json_rows,
    numbered_lines,
    table_rows,
)
from agent.errors import CorpusError
from agent.protocols import Premise, Said, answering

_DNLI = {"positive": Label.ENTAILED, "negative": Label.CONTRADICTED, "neutral": Label.IRRELEVANT}
# KvPI's own README names these in another order than its files use.
_KVPI = {"0": Label.IRRELEVANT, "1": Label.ENTAILED, "2": Label.CONTRADICTED}
_DECODE = {"0": None, "false": None, "1": Label.CONTRADICTED, "true": Label.CONTRADICTED}
_CIRCA = {"yes": Label.ENTAILED, "no": Label.CONTRADICTED}
_CIRCA_COLUMNS = {
    "question": "question_x",
    "statement": "canquestion_x",
    "answer": "answer_y",
    "means": "goldstandard2",
}
_WRITTEN = {
    "c": Label.CONTRADICTED,
    "r": Label.ENTAILED,
    "e": Label.ENTAILED,
    "i": Label.IRRELEVANT,
}
_KVPI_ENTRY = re.compile(r"(\w+)'?:\s*'?([^',}]*)")


def read_pairs(path: Path) -> list[Pair]:
    """Reads a file in any known layout, which is told from its content."""
    lines = numbered_lines(path)
    first = lines[0][1].lstrip()
    if " <SEP> " in first:
        return each(path, lines, _kvpi_compact)
    if first.startswith(("{", "[")):
        return [pair for pairs in json_rows(path, _from_json) for pair in pairs]
    if re.match("[FK]: ", first):
        return [pair for block in blocks(lines) for pair in _written(path, block)]
    if table := table_rows(path, lines, ["consistency_label"], bare=True):
        return each(path, table, _kvpi_table)
    if table := table_rows(path, lines, list(_CIRCA_COLUMNS.values()), bare=True):
        rows = [(n, {key: row.get(it) for key, it in _CIRCA_COLUMNS.items()}) for n, row in table]
        return [pair for pairs in each(path, rows, _circa) for pair in pairs]
    known = "DNLI, KvPI, DECODE, Circa or labelled JSON Lines"
    raise CorpusError(f"{path}, line {lines[0][0]}: not {known}")


def _from_json(row: dict[str, Any]) -> list[Pair]:
    if "turns" in row:
        return _decode(row)
    if "sentence1" in row:
        return [
            Pair(as_text(row["sentence1"]), as_text(row["sentence2"]), _DNLI[_label(row["label"])])
        ]
    if "statement" in row:
        return _circa(row)
    if "earlier" in row:
        return [Pair(as_text(row["earlier"]), as_text(row["last"]), _DECODE[_label(row["label"])])]
    premises: list[Premise] = [*as_texts(row.get("facts") or [])]
    if profile := row.get("profile"):
        premises.append({key: str(value) for key, value in profile.items()})
    label = Label(_label(row["label"]))
    if not premises:
        raise ValueError('it needs a list of "facts" or a "profile"')
    if len(premises) > 1 and label is not Label.IRRELEVANT:
        raise ValueError(f"give only the one fact, or the profile, that is {label}")
    text = answering(as_text(row.get("question") or ""), as_text(row["text"]))
    return [Pair(premise, text, label) for premise in premises]


def _circa(row: dict[str, Any]) -> list[Pair]:
    """Pairs a question's statement with an answer that means a plain yes or no."""
    label = _CIRCA.get(_label(row["means"]))
    answer = answering(as_text(row["question"]), as_text(row["answer"]))
    return [Pair(as_text(row["statement"]), answer, label)] if label else []


def _label(value: object) -> str:
    """Normalises a label, which spreadsheets and data frames may write as 2.0."""
    return str(value).strip().lower().removesuffix(".0")


def _decode(row: dict[str, Any]) -> list[Pair]:
    """Pairs the last turn with its speaker's turns that it contradicts or, if none, with all."""
    *earlier, last = row["turns"]
    if label := _DECODE[_label(row["is_contradiction"])]:
        evidence = row["aggregated_contradiction_indices"]
        earlier = [turn for index, turn in enumerate(earlier) if index in evidence]
    own = (turn for turn in earlier if turn["agent_id"] == last["agent_id"])
    return [Pair(as_text(turn["text"]), as_text(last["text"]), label) for turn in own]


def _kvpi_compact(line: str) -> Pair:
    cells = line.split("\t")
    if len(cells) < 7 or " <SEP> " not in cells[0]:
        raise ValueError('expected "profile <SEP> text" and six more columns, with tabs between')
    both, label, _, _, _, words, heads = cells[:7]
    profile, text = both.split(" <SEP> ", 1)
    return _kvpi(profile, text, label, words, heads)


def _kvpi_table(row: dict[str, str]) -> Pair:
    parse = row["response_seg"], row["response_dependency"]
    return _kvpi(row["profile"], row["response"], row["consistency_label"], *parse)


def _kvpi(profile: str, text: str, label: str, words: str, heads: str) -> Pair:
    # Only the ASCII space separates tokens: other spaces are tokens themselves.
    parse = tuple(words.split(" ")), tuple(map(int, heads.split()))
    entries = {key: value.strip() for key, value in _KVPI_ENTRY.findall(profile)}
    if not entries:
        raise ValueError(f"no profile in {profile!r}")
    whole = len(parse[0]) == len(parse[1])
    return Pair(entries, text.strip(), _KVPI[_label(label)], parse=parse if whole else None)


def _written(path: Path, lines: Sequence[tuple[int, str]]) -> list[Pair]:
    """Reads `F: fact` or `K: key: value; …`, then texts behind `c:`, `r:`, `e:` or `i:`.

    A fact or a text may be `question => words`.
    """

    def premise(line: str) -> Premise:
        if line.startswith("F:"):
            return written_said(line[2:])
        entries = (entry.split(":", 1) for entry in line[2:].split(";") if entry.strip())
        return {key.strip(): value.strip() for key, value in entries}

    [known] = each(path, lines[:1], premise)
    return each(
        path, lines[1:], lambda r: Pair(known, written_said(r[2:]), _WRITTEN[r[0]], r[0] == "r")
    )


def written_said(text: str) -> Said:
    question, _, words = text.rpartition("=>")
    return answering(question.strip(), words.strip())


@dataclass(frozen=True)
class Triple:
    """A sentence of DNLI and what people said that it states."""

    subject: str
    relation: str
    value: str
    sentence: str


def read_triples(path: Path) -> list[Triple]:
    columns = ("ground_head", "ground_reln", "ground_tail", "ground_sentence")
    table = table_rows(path, numbered_lines(path), columns)
    if table is None:
        raise CorpusError(f"{path} has no header with the columns {', '.join(columns)}")
    return each(path, table, lambda row: Triple(*(row[column].strip() for column in columns)))

"""Labelled pairs from DNLI, KvPI, DECODE, an operator's own file and the project's written ones."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent.consistency.filter import Label
from agent.corpora.records import Pair, blocks, each, json_rows, numbered_lines
from agent.errors import CorpusError
from agent.protocols import Premise

_DNLI = {"positive": Label.ENTAILED, "negative": Label.CONTRADICTED, "neutral": Label.IRRELEVANT}
# KvPI's own README names these in another order than its files use.
_KVPI = {"0": Label.IRRELEVANT, "1": Label.ENTAILED, "2": Label.CONTRADICTED}
_WRITTEN = {
    "c": Label.CONTRADICTED,
    "r": Label.ENTAILED,
    "e": Label.ENTAILED,
    "i": Label.IRRELEVANT,
}
_KVPI_ENTRY = re.compile(r"(\w+)'?:\s*'?([^',}]*)")


def read_pairs(path: Path) -> list[Pair]:
    """Tells the layout from the file's content."""
    lines = numbered_lines(path)
    first = lines[0][1].lstrip()
    if " <SEP> " in first:
        return each(path, lines, _kvpi_compact)
    if first.startswith("{"):
        return [pair for pairs in json_rows(path, _from_json) for pair in pairs]
    if re.match("[FK]: ", first):
        return [pair for block in blocks(lines) for pair in _written(path, block)]
    for start, (_, line) in enumerate(lines[:5], 1):
        header = line.lower().strip().split("\t")
        if "consistency_label" in header:
            rows = ((n, dict(zip(header, r.split("\t"), strict=False))) for n, r in lines[start:])
            return each(path, rows, _kvpi_table)
    raise CorpusError(f"{path}, line {lines[0][0]}: not DNLI, KvPI, DECODE or labelled JSON Lines")


def _from_json(row: dict[str, Any]) -> list[Pair]:
    if "sentence1" in row:
        return [Pair(row["sentence1"], row["sentence2"], _DNLI[row["label"]])]
    if "earlier" in row:
        return [Pair(row["earlier"], row["last"], Label.CONTRADICTED if row["label"] else None)]
    premises: list[Premise] = [*row.get("facts", ()), *filter(None, [row.get("profile")])]
    label = Label(row["label"].lower())
    if not premises or isinstance(row.get("facts"), str):
        raise ValueError('it needs a list of "facts" or a "profile"')
    if len(premises) > 1 and label is not Label.IRRELEVANT:
        raise ValueError(f"give only the one fact, or the profile, that is {label}")
    return [Pair(premise, row["text"], label) for premise in premises]


def _kvpi_compact(line: str) -> Pair:
    both, label, _, _, _, words, heads = line.split("\t")[:7]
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
    return Pair(entries, text, _KVPI[label.strip()], parse=parse if whole else None)


def _written(path: Path, lines: Sequence[tuple[int, str]]) -> list[Pair]:
    """`F: fact` or `K: key: value; …`, then texts behind `c:`, `r:`, `e:` or `i:`."""

    def premise(line: str) -> Premise:
        if line.startswith("F:"):
            return line[2:].strip()
        entries = (entry.split(":", 1) for entry in line[2:].split(";") if entry.strip())
        return {key.strip(): value.strip() for key, value in entries}

    [known] = each(path, lines[:1], premise)
    return each(path, lines[1:], lambda r: Pair(known, r[2:].strip(), _WRITTEN[r[0]], r[0] == "r"))


@dataclass(frozen=True)
class Triple:
    """A sentence of DNLI and what people said that it states."""

    subject: str
    relation: str
    value: str
    sentence: str


def read_triples(path: Path) -> list[Triple]:
    columns = ("ground_head", "ground_reln", "ground_tail", "ground_sentence")
    lines = numbered_lines(path)
    table = csv.DictReader(line for _, line in lines)
    rows = ((lines[table.line_num - 1][0], row) for row in table)
    return each(path, rows, lambda row: Triple(*(row[column].strip() for column in columns)))

"""Patterns from which the checker's pairs are drawn: facts, with texts that do or don't fit."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from agent.corpora.records import WRITTEN, blocks, numbered_lines

_CHOICE = re.compile(r"\{([^{}]*)\}")
_VARIABLE = re.compile(r"\$([^\W\d]+)(\d?)(?:\.(\d))?")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.!?] )|(?<==> ))(?=\$)")
_CAPITAL = "\0"

Block = Mapping[str, Sequence[str]]
"""Patterns by the letter that opens their line. docs/training.md has the format."""


@dataclass(frozen=True)
class Patterns:
    blocks: Sequence[Block]
    lists: Mapping[str, Sequence[str]]

    def fill(self, patterns: Sequence[str], random: Random) -> list[str]:
        """Writes the patterns out together: `$city` is one city in all, and `$city2` another."""
        drawn: dict[str, list[str]] = {}

        def value(found: re.Match[str]) -> str:
            name, which, form = found.groups()
            if name not in drawn:
                drawn[name] = random.sample(self.lists[name], len(self.lists[name]))
            chosen = drawn[name][int(which or 1) - 1].split("~")[int(form or 0)]
            return _VARIABLE.sub(value, chosen)

        def filled(pattern: str) -> str:
            chosen = _CHOICE.sub(lambda it: random.choice(it[1].split("/")), pattern)
            text = _VARIABLE.sub(value, _SENTENCE_START.sub(_CAPITAL, chosen))
            return re.sub(f"{_CAPITAL}(.)", lambda it: it[1].upper(), text)

        return list(map(filled, patterns))


@cache
def patterns(files: str = "*") -> Patterns:
    """Returns the blocks of the files whose names match, and the lists of all."""
    found, lists = [], {}
    for path in sorted((WRITTEN / "patterns").glob("*.txt")):
        for lines in blocks(numbered_lines(path)):
            block: dict[str, list[str]] = defaultdict(list)
            for _, line in lines:
                if line.startswith("$"):
                    name, values = line[1:].split(" = ")
                    lists[name] = values.split(" | ")
                else:
                    block[line[0]] += line[3:].split(" | ")
            found += [dict(block)] if block and path.match(f"{files}.txt") else []
    return Patterns(found, lists)

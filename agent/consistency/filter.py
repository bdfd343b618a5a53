"""Verdicts on a text against any number of facts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from agent.dialogue import OWN, Fact, Kind
from agent.protocols import Checker, Comparison, Encoder, Premise, Recall, Search
from agent.text import passages, sentences, words

RELATED = 5
"""How many of the nearest facts a passage is compared with."""
PASSAGE = 240
"""Characters that the checker reads at a time."""


class Label(StrEnum):
    ENTAILED = "entailed"
    CONTRADICTED = "contradicted"
    IRRELEVANT = "irrelevant"


@dataclass(frozen=True)
class Verdict:
    label: Label = Label.IRRELEVANT
    score: float = 1.0
    """The label's probability."""
    against: Fact | None = None
    """The fact that is contradicted or entailed."""
    contradiction: float = 0.0
    """The highest probability of contradiction, whatever the label."""
    conflicts: tuple[Fact, ...] = ()
    """The facts that are contradicted surely enough to block the text, surest first."""
    restates: Fact | None = None
    """A fact that already holds all that the text says."""

    @property
    def blocked(self) -> bool:
        return bool(self.conflicts)


class Filter:
    """Finds the facts that a text touches, and has the checker compare it with those alone."""

    def __init__(self, checker: Checker, encoder: Encoder) -> None:
        self.checker = checker
        self._encoder = encoder

    def check(self, text: str, facts: Sequence[Fact]) -> Verdict:
        """The verdict on `text` against facts in hand."""
        if len(facts) <= RELATED:
            return self._judge(text, [(part, facts) for part in passages(text, PASSAGE)])
        vectors = self._encoder.candidates([str(fact) for fact in facts])
        touched = []
        for part in passages(text, PASSAGE):
            cosines = self._encoder.queries(sentences(part), Search.RELATED) @ vectors.T
            nearest = [
                [(facts[i], float(row[i])) for i in np.argsort(-row)[:RELATED]] for row in cosines
            ]
            touched.append((part, _best(nearest)))
        return self._judge(text, touched)

    def check_memory(self, text: str, recall: Recall, kinds: Collection[Kind] = OWN) -> Verdict:
        """The verdict on `text` against a conversation's facts of these kinds."""
        parts = passages(text, PASSAGE)
        return self._judge(text, [(part, self.related(part, recall, kinds)) for part in parts])

    def related(self, text: str, recall: Recall, kinds: Collection[Kind]) -> list[Fact]:
        """Each sentence searches by itself, so that one amid small talk isn't drowned out."""
        queries = self._encoder.queries(sentences(text), Search.RELATED)
        return _best([recall.facts(query, kinds, RELATED) for query in queries])

    def disclosures(self, text: str) -> list[str]:
        """The sentences in which a speaker says something of themselves.

        Such a sentence entails itself; a greeting or a question is irrelevant even to itself.
        """
        parts = [part for sentence in sentences(text) for part in passages(sentence, PASSAGE)]
        comparisons = self.checker.compare([(part, part) for part in parts])
        return [p for p, c in zip(parts, comparisons, strict=True) if c.entailed > c.irrelevant]

    def _judge(self, text: str, touched: Sequence[tuple[str, Sequence[Fact]]]) -> Verdict:
        pairs = [(fact, part) for part, facts in touched for fact in facts]
        if not pairs:
            return Verdict()
        comparisons = self.checker.compare([(_premise(fact), part) for fact, part in pairs])
        found = [(fact, c) for (fact, _), c in zip(pairs, comparisons, strict=True)]
        found.sort(key=lambda pair: -pair[1].contradicted)
        conflicts = {fact: None for fact, c in found if c.contradicted >= self.checker.threshold}
        label, score, against = _label(found, blocked=bool(conflicts))
        return Verdict(
            label,
            score,
            against,
            contradiction=found[0][1].contradicted,
            conflicts=tuple(conflicts),
            restates=_restated(text, found) if len(touched) == 1 else None,
        )


def _premise(fact: Fact) -> Premise:
    return {fact.key: fact.text} if fact.key else fact.text


def _best(searches: Sequence[Sequence[tuple[Fact, float]]]) -> list[Fact]:
    ranked = sorted((hit for hits in searches for hit in hits), key=lambda hit: -hit[1])
    return list(dict.fromkeys(fact for fact, _ in ranked))[:RELATED]


def _label(
    found: Sequence[tuple[Fact, Comparison]], *, blocked: bool
) -> tuple[Label, float, Fact | None]:
    """One contradicted fact outweighs any entailed ones. `found` has the likeliest first."""
    fact, worst = found[0]
    if blocked or worst.contradicted >= max(worst.entailed, worst.irrelevant):
        return Label.CONTRADICTED, worst.contradicted, fact
    fact, best = max(found, key=lambda pair: pair[1].entailed)
    if best.entailed >= best.irrelevant:
        return Label.ENTAILED, best.entailed, fact
    return Label.IRRELEVANT, min(c.irrelevant for _, c in found), None


def _restated(text: str, found: Sequence[tuple[Fact, Comparison]]) -> Fact | None:
    for fact, comparison in found:
        if comparison.restated >= 0.5 or words(fact.text) == words(text):
            return fact
    return None

"""Verdicts on a text against any number of facts."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache, partial
from itertools import groupby
from math import inf

import numpy as np

from agent.consistency.related import RELATED, SEARCHED, most_related
from agent.consistency.second_opinion import SecondOpinion, YesOdds
from agent.consistency.speaker import readings
from agent.dialogue import OWN, Fact, Kind
from agent.notebook import Notebook
from agent.protocols import (
    Checker,
    Comparison,
    Encoder,
    Premise,
    Recall,
    Said,
    Search,
    answering,
    question_of,
    words_of,
)
from agent.retrieval.queries import score
from agent.text import is_named_in, passages, sentences, words

PASSAGE = 240
"""Characters that the checker reads at a time."""
SOURCE = 600
"""Characters that it reads at a time of the words that a fact was drawn from."""
_SAME_SUBJECT = 1.0
"""How far over the fact threshold two facts must score, for one to retire the other."""
_EMBEDDED_AT_ONCE = 64
_MOST_SENTENCES = 12
"""Of one passage, for `disclosures`."""

_Touched = tuple[Said, Sequence[Fact]]
"""A passage, and the facts to compare it with."""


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
    chances: Mapping[Fact, float] = field(default_factory=dict, compare=False)
    """The probability of contradiction for each fact that the text was compared with."""

    @property
    def blocked(self) -> bool:
        return bool(self.conflicts)


class Filter:
    """Finds the facts that a text touches, and has the checker compare it with those alone."""

    def __init__(self, checker: Checker, encoder: Encoder, yes_odds: YesOdds | None = None) -> None:
        self.checker = checker
        self.yes_odds = yes_odds
        self._opinion: SecondOpinion | None = None
        self.encoder = encoder
        # Callers check text after text against one long list of facts.
        self._notebook = lru_cache(maxsize=2)(partial(Notebook, encoder))

    def consulting(self, most: float = inf) -> "Filter":
        """Returns a filter that asks the large generator, if any, about `most` doubtful pairs."""
        other = copy(self)
        other._opinion = SecondOpinion(self.yes_odds, most) if self.yes_odds else None
        return other

    def check(self, text: str, facts: Sequence[Fact], question: str = "") -> Verdict:
        """The verdict on `text` against facts in hand. A `name` among them is the speaker's."""
        return self.check_all([(answering(question, text), facts)])[0]

    def check_all(self, cases: Sequence[tuple[Said, Sequence[Fact]]]) -> list[Verdict]:
        """`check` for many texts, in one batch."""
        touched = []
        for text, facts in cases:
            parts = _passages(text)
            if len(facts) <= RELATED:
                touched.append([(part, facts) for part in parts])
            else:
                notebook = self._notebook(tuple(facts))
                touched.append([(part, self.related(part, notebook, list(Kind))) for part in parts])
        names = [next((it.text for it in facts if it.key == "name"), "") for _, facts in cases]
        return self._judge(touched, names)

    def check_memory(
        self,
        text: str,
        recall: Recall,
        kinds: Collection[Kind] = OWN,
        *,
        speaker: str = "",
        question: str = "",
    ) -> Verdict:
        """The verdict on `text`, said by `speaker`, against stored facts of these kinds."""
        parts = _passages(answering(question, text))
        touched = [(part, self.related(part, recall, kinds)) for part in parts]
        return self._judge([touched], [speaker])[0]

    def support(self, cases: Sequence[tuple[Said, str]]) -> list[float]:
        """Returns the probability that each claim follows from the words that come with it."""
        sources = [_passages(said, SOURCE) for said, _ in cases]
        both = zip(sources, cases, strict=True)
        pairs = [(part, claim) for parts, (_, claim) in both for part in parts]
        found = iter(self.checker.compare(pairs))
        return [max((next(found).restated for _ in parts), default=0.0) for parts in sources]

    def related(self, text: Said, recall: Recall, kinds: Collection[Kind]) -> list[Fact]:
        """Each sentence searches by itself, so that one amid small talk isn't drowned out.

        The first also searches with the question, since "Yes." has no subject of its own.
        """
        asked = sentences(words_of(text))
        if question := sentences(question_of(text)):
            asked += [f"{question[-1][-PASSAGE:]} {first}" for first in asked[:1]]
        queries = self.encoder.queries(asked, Search.RELATED)
        found = (recall.facts(query, kinds, SEARCHED) for query in queries)
        return most_related(dict(zip(asked, found, strict=True)))

    def retiring(self, text: str, verdict: Verdict) -> list[Fact]:
        """Returns the facts that, by the checker alone, can't stand beside `text`.

        Forgetting costs more than redrafting, so the two must also be about the same subject:
        by the retriever's measure, or by a name, to which it gives little weight. A shared name
        rules out most false alarms, so there it is enough that a contradiction is likeliest.
        """
        if not verdict.conflicts:
            likely = verdict.against if verdict.label is Label.CONTRADICTED else None
            return [likely] if likely and is_named_in(likely.text, text) else []
        [query] = self.encoder.queries([text], Search.RELATED)
        cosines = self.encoder.candidates([str(fact) for fact in verdict.conflicts]) @ query
        bar = self.encoder.fact_threshold + _SAME_SUBJECT
        scored = zip(verdict.conflicts, cosines.tolist(), strict=True)
        return [it for it, cosine in scored if score(cosine) >= bar or is_named_in(it.text, text)]

    def conflicts_among(
        self, facts: Sequence[Fact], new: Collection[str], speaker: str
    ) -> Iterator[list[tuple[Fact, Fact]]]:
        """Finds the pairs of `facts` that conflict and have a `new` side, each pair once.

        It yields what it has found, often nothing, after each short step. Among so many pairs some
        are blocked by chance, so the two must be about the same subject, as in `retiring`, or
        each must contradict the other.
        """
        vectors = np.empty((len(facts), self.encoder.dimensions), np.float32)
        for start in range(0, len(facts), _EMBEDDED_AT_ONCE):
            batch = slice(start, start + _EMBEDDED_AT_ONCE)
            vectors[batch] = self.encoder.candidates([str(fact) for fact in facts[batch]])
            yield []
        reported: set[tuple[Fact, Fact]] = set()
        for fact in (fact for fact in facts if str(fact) in new):
            cosines = vectors @ self.encoder.queries([str(fact)], Search.RELATED)[0]
            nearest = np.argsort(-cosines)[: RELATED + 1]
            others = [facts[i] for i in nearest if facts[i] != fact]
            verdict = self._against(fact, others, speaker)
            sure = self.retiring(str(fact), verdict)
            pairs = [
                (fact, other)
                for other in verdict.conflicts
                if (other, fact) not in reported
                and (other in sure or self._against(other, [fact], speaker).blocked)
            ]
            reported.update(pairs)
            yield pairs

    def disclosures(self, text: str) -> list[str]:
        """The sentences in which a speaker says something of themselves.

        Such a sentence entails itself; a greeting or a question is irrelevant even to itself.
        """
        parts = [part for sentence in sentences(text) for part in passages(sentence, PASSAGE)]
        parts = list(dict.fromkeys(filter(words, parts)))[-_MOST_SENTENCES:]
        comparisons = self.checker.compare([(part, part) for part in parts])
        return [p for p, c in zip(parts, comparisons, strict=True) if c.entailed > c.irrelevant]

    def _against(self, fact: Fact, others: Sequence[Fact], speaker: str) -> Verdict:
        touched = [(part, others) for part in passages(str(fact), PASSAGE)]
        return self._judge([touched], [speaker])[0]

    def _judge(self, texts: Sequence[Sequence[_Touched]], speakers: Sequence[str]) -> list[Verdict]:
        """A verdict for each text, which comes as passages with the facts that they touch."""
        asked = [
            (index, part, group, (premise, answering(question_of(part), reading)))
            for index, text in enumerate(texts)
            for part, facts in text
            for group in _groups(facts)
            for premise, reading in readings(_premise(group), words_of(part), speakers[index])
        ]
        pairs = [pair for *_, pair in asked]
        comparisons = self.checker.compare(pairs)
        if self._opinion:
            for _, rows in groupby(range(len(asked)), lambda row: asked[row][0]):
                first, *rest = rows
                own = slice(first, first + len(rest) + 1)
                comparisons[own] = self._opinion.review(pairs[own], comparisons[own])
        found: list[list[tuple[Fact, Comparison]]] = [[] for _ in texts]
        for (index, part, group, _), comparison in zip(asked, comparisons, strict=True):
            found[index].append(self._name(group, part, comparison))
        return [self._verdict(*both) for both in zip(texts, found, strict=True)]

    def _name(
        self, group: Sequence[Fact], part: Said, whole: Comparison
    ) -> tuple[Fact, Comparison]:
        """The entry of a profile that its comparison is about, found by trying each alone."""
        if len(group) == 1 or whole.irrelevant > max(0.5, 1 - self.checker.threshold):
            return group[0], whole
        alone = self.checker.compare([(_premise([fact]), part) for fact in group])
        agrees = whole.entailed > whole.contradicted
        scores = [c.entailed if agrees else c.contradicted for c in alone]
        return group[scores.index(max(scores))], whole

    def _verdict(self, text: Sequence[_Touched], found: list[tuple[Fact, Comparison]]) -> Verdict:
        if not found:
            return Verdict()
        found.sort(key=lambda pair: -pair[1].contradicted)
        conflicts = {fact: None for fact, c in found if c.contradicted >= self.checker.threshold}
        label, chance, against = _label(found, blocked=bool(conflicts))
        return Verdict(
            label,
            chance,
            against,
            contradiction=found[0][1].contradicted,
            conflicts=tuple(conflicts),
            restates=_restated(words_of(text[0][0]), found) if len(text) == 1 else None,
            chances={fact: comparison.contradicted for fact, comparison in reversed(found)},
        )


def _passages(text: Said, size: int = PASSAGE) -> list[Said]:
    """Splits a text. The question goes with the first passage, which is where it is answered."""
    parts = passages(words_of(text), size)
    return [*(answering(question_of(text), first) for first in parts[:1]), *parts[1:]]


def _groups(facts: Sequence[Fact]) -> list[list[Fact]]:
    """Each sentence by itself, and the profile entries together, as KvBERT reads them."""
    profile = [fact for fact in facts if fact.key]
    return [[fact] for fact in facts if not fact.key] + ([profile] if profile else [])


def _premise(group: Sequence[Fact]) -> Premise:
    return {fact.key: fact.text for fact in group if fact.key} or group[0].text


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

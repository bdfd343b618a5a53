"""A conversation's memory held in the process, for notebooks, evaluation and tests."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from agent.dialogue import Episode, Fact, Kind, NewFact, Passage, Retraction, Vector
from agent.protocols import Encoder, Lookup, Match, Matches
from agent.retrieval.episodes import passages_of
from agent.retrieval.questions import search_words
from agent.text import stem


class Bank:
    """Reply lines with their vectors. Conversations can share one."""

    def __init__(self, encoder: Encoder, lines: Sequence[str] = ()) -> None:
        self.lines = list(lines)
        self.vectors = _embed(encoder, self.lines)


class Notebook:
    """A `Recall` by exact search."""

    def __init__(self, encoder: Encoder, facts: Sequence[Fact], bank: Bank | None = None) -> None:
        self._encoder = encoder
        self._bank = bank or Bank(encoder)
        self._vectors: dict[Fact, Vector] = {}
        self._past: dict[Fact, Vector] = {}
        self._passages: list[tuple[Passage, Vector, set[str]]] = []
        self._exchanges = 0
        vectors = _embed(encoder, [str(fact) for fact in facts])
        self.store(map(NewFact, facts, vectors))

    @property
    def active(self) -> list[Fact]:
        return list(self._vectors)

    def including(self, facts: Sequence[Fact]) -> "Notebook":
        """A copy that also holds `facts`."""
        copy = Notebook(self._encoder, facts, self._bank)
        copy._vectors |= self._vectors
        return copy

    def store(self, added: Iterable[NewFact], turn_id: int | None = None) -> None:
        for new in added:
            for old in new.replaces:
                if old in self._vectors:
                    self._past[replace(old, past=True, ended_by=turn_id)] = self._vectors.pop(old)
            self._past.pop(new.fact, None)
            self._vectors[replace(new.fact, turn_id=turn_id)] = new.vector

    def retract(self, retraction: Retraction) -> None:
        for fact in retraction.facts:
            (self._past if fact.past else self._vectors).pop(fact, None)
        for fact in retraction.restored:
            self._vectors[replace(fact, past=False, ended_by=None)] = self._past.pop(fact)
        self._passages = [it for it in self._passages if it[0].turn_id not in retraction.turn_ids]

    def record(self, episode: Episode) -> None:
        """Adds the conversation's next exchange."""
        self._exchanges += 1
        pieces = list(passages_of(episode.message, episode.reply))
        vectors = _embed(self._encoder, [text for _, text in pieces])
        place = episode.id or self._exchanges, self._exchanges
        for part, ((by_bot, text), vector) in enumerate(zip(pieces, vectors, strict=True)):
            passage = Passage(*place, part, by_bot, text, episode.at)
            self._passages.append((passage, vector, set(map(stem, search_words(text)))))

    def episodes(self, lookup: Lookup) -> Matches:
        asked = list(enumerate(map(stem, lookup.words)))
        matches = [
            Match(passage, float(vector @ lookup.vector), [i for i, it in asked if it in stems])
            for passage, vector, stems in self._passages
            if passage.position <= lookup.among
        ]
        counts = [sum(i in match.words for match in matches) for i, _ in asked]
        return Matches(matches, len(matches), counts)

    def facts(self, query: Vector, kinds: Collection[Kind], limit: int) -> list[tuple[Fact, float]]:
        return _nearest((it for it in self._vectors.items() if it[0].kind in kinds), query)[:limit]

    def past(self, query: Vector, limit: int) -> list[tuple[Fact, float]]:
        return _nearest(self._past.items(), query)[:limit]

    def opening(self, limit: int) -> list[Fact]:
        return [fact for fact in self._vectors if fact.kind is Kind.CANON][:limit]

    def replies(self, query: Vector, limit: int) -> list[tuple[str, float]]:
        cosines = self._bank.vectors @ query
        return [(self._bank.lines[i], float(cosines[i])) for i in np.argsort(-cosines)[:limit]]


def _nearest(facts: Iterable[tuple[Fact, Vector]], query: Vector) -> list[tuple[Fact, float]]:
    return sorted(((fact, float(vector @ query)) for fact, vector in facts), key=lambda it: -it[1])


def _embed(encoder: Encoder, texts: Sequence[str]) -> Vector:
    return encoder.candidates(texts) if texts else np.empty((0, encoder.dimensions), np.float32)

"""The retriever's part in a turn: a bank line, the facts to ground on, a ranking of drafts."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from agent.consistency.filter import Filter
from agent.dialogue import OWN, Fact, Kind, ScoredFact, System, Turn
from agent.protocols import Draft, Encoder, Recall, Search
from agent.retrieval.owners import owners
from agent.retrieval.queries import fact_vectors, reply_query, score

NEAREST = 5
_DOUBTFUL = 2
_NAMES = 256


class Finder:
    def __init__(self, encoder: Encoder, filter_: Filter) -> None:
        self._encoder = encoder
        self._filter = filter_
        self._vector_of = lru_cache(_NAMES)(lambda name: encoder.candidates([str(name)])[0])

    def facts(self, turn: Turn, recall: Recall, retired: Collection[Fact]) -> list[ScoredFact]:
        """The persona's nearest facts, and the user's if the message is about them, best first."""
        [query] = fact_vectors(self._encoder, [turn.lines])
        kinds = owners(turn.message) if turn.system is System.RETRIEVE_REFINE_KG else OWN
        hits = recall.facts(query, OWN, NEAREST)
        if Kind.USER in kinds:
            hits += recall.facts(query, [Kind.USER], NEAREST)
        found = [ScoredFact(fact, score(cosine)) for fact, cosine in hits if fact not in retired]
        # A persona called "Mira" answers to that name unless its facts give another.
        # One called "nurse" or "test_2" has a label, not a name.
        if Kind.CANON in kinds and turn.name.istitle() and turn.name.replace(" ", "").isalpha():
            name = Fact(turn.name, key="name")
            named = score(float(self._vector_of(name) @ query))
            if named >= self._encoder.fact_threshold and self._unnamed(turn.name, recall):
                found.append(ScoredFact(name, named))
        return sorted(found, key=lambda scored: -scored.score)

    def grounding(self, turn: Turn, facts: Sequence[ScoredFact]) -> list[ScoredFact]:
        """The facts that the turn's system shows to its generator."""
        match turn.system:
            case System.RETRIEVE_REFINE_KG:
                kinds = owners(turn.message)
                fitting = [found for found in facts if found.fact.kind in kinds][:NEAREST]
                # Nothing may be made up about the user, so there a doubtful fact beats none.
                anyway = _DOUBTFUL if kinds == (Kind.USER,) and "?" in turn.message else 0
                bar = self._encoder.fact_threshold
                return [f for i, f in enumerate(fitting) if i < anyway or f.score >= bar]
            case System.PERSONIFIER | System.GENERATE_RETRIEVE:
                return list(facts)
            case _:
                return []

    def reply(
        self, turn: Turn, recall: Recall, facts: Sequence[ScoredFact]
    ) -> tuple[str | None, float | None]:
        """The best line of the bank and its score."""
        persona = [str(found.fact) for found in facts if found.fact.kind in OWN]
        [query] = self._encoder.queries([reply_query(turn.lines, persona)], Search.REPLY)
        for line, cosine in recall.replies(query, 1):
            return line, score(cosine)
        return None, None

    def ranked(self, drafts: Sequence[Draft], turn: Turn, facts: Sequence[Fact]) -> list[Draft]:
        if not drafts:
            return []
        context = reply_query(turn.lines, [str(fact) for fact in facts])
        [query] = self._encoder.queries([context], Search.REPLY)
        cosines = self._encoder.candidates([draft.reply for draft in drafts]) @ query
        return [drafts[i] for i in (-cosines).argsort()]

    def _unnamed(self, name: str, recall: Recall) -> bool:
        verdict = self._filter.check_memory(f"My name is {name}.", recall)
        return not verdict.blocked and not verdict.restates

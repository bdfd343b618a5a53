"""The retriever's part in a turn: what to ground on, a line of the bank, a ranking of drafts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from agent.dialogue import OWN, Fact, Kind, Mode, ScoredFact, Turn, Vector
from agent.languages import reply_language
from agent.profile import Profile
from agent.protocols import Draft, Encoder, Recall, Search
from agent.retrieval.knowledge import NEAREST, Inquiry, Knowledge, best_first, scored
from agent.retrieval.queries import fact_vectors, reply_query, score
from agent.systems import PIPELINES, BankUse, Grounding

_NAMES = 256
_AGE, _AGE_FACTS = "I am 15 years old and go to school.", 2


@dataclass(frozen=True, kw_only=True)
class Retrieved(Knowledge):
    """What memory holds for a turn."""

    language: str
    """That of the reply."""
    opening: Sequence[Fact]
    age: Sequence[Fact] = ()
    bank_line: str | None = None
    bank_score: float | None = None


class Retriever:
    def __init__(self, encoder: Encoder, profile: Profile) -> None:
        self._encoder = encoder
        self._profile = profile
        self._vector_of = lru_cache(_NAMES)(lambda name: encoder.candidates([str(name)])[0])

    def opening(self, turn: Turn, recall: Recall) -> Sequence[Fact]:
        """Returns the facts that are in every prompt of the turn's persona."""
        grounded = PIPELINES[turn.system].grounding is not Grounding.NONE
        count = self._profile.opening_facts if grounded else 0
        return recall.opening(count) if count else ()

    def retrieve(
        self, turn: Turn, recall: Recall, opening: Sequence[Fact], is_unnamed: Callable[[], bool]
    ) -> Retrieved:
        """Finds what to ground on and, if the turn can use one, a line of the bank.

        `is_unnamed` tells whether the persona's facts leave its name open.
        """
        [query] = fact_vectors(self._encoder, [turn.lines])
        own = scored(recall.facts(query, OWN, NEAREST))
        if not self._profile.opening_facts and turn.character.has_own_name:
            name = self._if_near(Fact(turn.character.name, key="name"), query)
            own = best_first([*own, *name]) if name and is_unnamed() else own
        language = reply_language(turn, self._profile)
        found = Retrieved(language=language, opening=opening, age=self._age(recall))
        match PIPELINES[turn.system].grounding:
            case Grounding.PERSONA:
                found = replace(found, facts=own)
            case Grounding.KNOWLEDGE:
                inquiry = Inquiry(turn, recall, query, own, self._encoder, self._profile)
                found = replace(found, **vars(inquiry.knowledge()))
        if turn.given_facts is not None:
            given = [ScoredFact(fact, score(1.0)) for fact in turn.given_facts]
            found = replace(found, facts=given, unremembered=False)
        return self._with_bank_line(found, turn, recall, own)

    def ranked(self, drafts: Sequence[Draft], turn: Turn, facts: Sequence[Fact]) -> list[Draft]:
        if not drafts:
            return []
        context = reply_query(turn.lines, [str(fact) for fact in facts])
        [query] = self._encoder.queries([context], Search.REPLY)
        cosines = self._encoder.candidates([draft.reply for draft in drafts]) @ query
        return [drafts[i] for i in (-cosines).argsort()]

    def _age(self, recall: Recall) -> list[Fact]:
        """Returns the facts that are likeliest to tell the user's age and the persona's."""
        if not self._profile.minds_age:
            return []
        found = (recall.facts(self._vector_of(_AGE), it, _AGE_FACTS) for it in ([Kind.USER], OWN))
        return [fact for hits in found for fact, _ in hits]

    def _with_bank_line(
        self, found: Retrieved, turn: Turn, recall: Recall, own: Sequence[ScoredFact]
    ) -> Retrieved:
        if turn.cue or not self._uses_bank(turn, found):
            return found
        context = reply_query(turn.lines, [str(it.fact) for it in own])
        [query] = self._encoder.queries([context], Search.REPLY)
        for line, cosine in recall.replies(query, 1):
            return replace(found, bank_line=line, bank_score=score(cosine))
        return found

    def _uses_bank(self, turn: Turn, found: Retrieved) -> bool:
        use, character = PIPELINES[turn.system].bank, turn.character
        if not self._profile.writes(found.language) or use is BankUse.TEMPLATE:
            return True
        # A stock line has no style, and the bank is searched in the persona's language.
        fits = not character.style and found.language == character.language
        # What is asked of memory is answered from it, and `gmk` asks for a new fact.
        of_memory = found.facts or found.episodes or found.unremembered
        return use is BankUse.REPLY and fits and not of_memory and turn.mode is not Mode.GMK

    def _if_near(self, name: Fact, query: Vector) -> list[ScoredFact]:
        """Returns a name as a fact, if the message asks for it."""
        near = score(float(self._vector_of(name) @ query))
        return [ScoredFact(name, near)] if near >= self._encoder.fact_threshold else []

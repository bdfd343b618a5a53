"""The retriever's part in a turn: what to ground on, a line of the bank, a ranking of drafts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from agent.dates.tense import Tense, tense_at
from agent.dialogue import OWN, Episode, Fact, Kind, Mode, ScoredFact, Turn, Vector
from agent.languages import reply_language
from agent.profile import Profile
from agent.protocols import Draft, Encoder, Recall, Search
from agent.retrieval.episodes import recalled
from agent.retrieval.queries import fact_vectors, reply_query, score
from agent.retrieval.questions import looks_back
from agent.retrieval.subjects import Subject, subject_of, subjects
from agent.systems import PIPELINES, BankUse, Grounding

NEAREST = 5
_DOUBTFUL = 3
"""How many of the user's facts under the threshold a question about them may still be shown."""
_PAST = 2
_NAMES = 256
_AGE, _AGE_FACTS = "I am 15 years old and go to school.", 2


@dataclass(frozen=True)
class Retrieved:
    """What memory holds for a turn."""

    language: str
    """That of the reply."""
    opening: Sequence[Fact]
    facts: Sequence[ScoredFact] = ()
    episodes: Sequence[Episode] = ()
    unremembered: bool = False
    """Whether the message asks about the user or earlier talk, and nothing sure was found."""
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
        own = _scored(recall.facts(query, OWN, NEAREST))
        if not self._profile.opening_facts and turn.character.has_own_name:
            name = self._if_near(Fact(turn.character.name, key="name"), query)
            own = _best_first([*own, *name]) if name and is_unnamed() else own
        found = Retrieved(reply_language(turn, self._profile), opening, age=self._age(recall))
        match PIPELINES[turn.system].grounding:
            case Grounding.PERSONA:
                found = replace(found, facts=own)
            case Grounding.KNOWLEDGE:
                found = self._knowledge(found, turn, recall, query, own)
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

    def _knowledge(
        self, found: Retrieved, turn: Turn, recall: Recall, query: Vector, own: list[ScoredFact]
    ) -> Retrieved:
        """Adds the facts of whoever the message is about, and the exchanges that it asks after."""
        about = set() if turn.forwarded else subjects(turn.message)
        of_memory = about & {Subject.SPEAKER, Subject.TALK}
        asked = bool(of_memory) or (None in about and looks_back(turn.message) > 0)
        told = _scored(recall.facts(query, [Kind.USER], NEAREST))
        if turn.speaker and asked and not self._profile.opening_facts:
            name = Fact(f"My name is {turn.speaker}.", Kind.USER)
            told = _best_first([*told, *self._if_near(name, query)])
        episodes = recalled(turn, recall, self._encoder)
        if asked or episodes:
            told, episodes = self._with_past(
                turn, _scored(recall.past(query, NEAREST)), told, episodes
            )
        own, sure = self._whose(about, self._sure(own), self._sure(told))
        # Nothing may be made up about the user, so there a doubtful fact beats none.
        wanted = Subject.SPEAKER in about or (
            self._profile.tells_owners_apart and (asked or Subject.ADVICE in about)
        )
        doubtful = told[: _DOUBTFUL if self._profile.tells_owners_apart else 1] if wanted else []
        facts = _best_first(list(dict.fromkeys([*_best_first([*own, *sure])[:NEAREST], *doubtful])))
        if self._profile.misreads_users:  # It takes an episode for a fact, and ranks it first.
            drawn = {it.fact.turn_id for it in facts if it.fact.kind is Kind.USER} - {None}
            meant = (it for it in episodes if subject_of(it.message) is not Subject.NOT_LASTING)
            episodes = [it for it in meant if not (Subject.SPEAKER in about and it.id in drawn)]
        unremembered = bool(of_memory) and not (Subject.PERSONA in about or sure or episodes)
        return replace(found, facts=facts, episodes=episodes, unremembered=unremembered)

    def _with_past(
        self, turn: Turn, past: list[ScoredFact], told: list[ScoredFact], episodes: list[Episode]
    ) -> tuple[list[ScoredFact], list[Episode]]:
        """Adds the user's facts that have ended, and drops the exchanges that tell them as true.

        A small generator would answer "do I have a dog?" from such a fact, whatever its marking.
        """
        past = [it for it in past if all(it.fact.text != now.fact.text for now in told)]
        asks_of_past = tense_at(turn.message, len(turn.message.rstrip("?!. "))) is Tense.PAST
        over = set() if asks_of_past else {it.fact.turn_id for it in past} - {None}
        if asks_of_past or self._profile.tells_owners_apart:
            told = _best_first([*told, *past[:_PAST]])
        return told, [it for it in episodes if it.id not in over]

    def _whose(
        self, about: set[Subject | None], own: list[ScoredFact], told: list[ScoredFact]
    ) -> tuple[list[ScoredFact], list[ScoredFact]]:
        """Returns those of the persona's and the user's facts that the generator is to see.

        A small generator that is shown both takes the wrong one. Where the wording doesn't say
        whose are meant, as in "How old is Pepper?", the nearest fact does.
        """
        if about == {Subject.SPEAKER}:
            return [], told
        if self._profile.tells_owners_apart or {Subject.SPEAKER, Subject.PERSONA} <= about:
            return own, told
        if Subject.PERSONA in about:
            return own, []
        theirs = told and (Subject.ADVICE in about or not own or told[0].score > own[0].score)
        return ([], told) if theirs or Subject.TELLS in about else (own, [])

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
        return self._sure([ScoredFact(name, score(float(self._vector_of(name) @ query)))])

    def _sure(self, facts: Sequence[ScoredFact]) -> list[ScoredFact]:
        return [it for it in facts if it.score >= self._encoder.fact_threshold]


def _scored(hits: Sequence[tuple[Fact, float]]) -> list[ScoredFact]:
    return [ScoredFact(fact, score(cosine)) for fact, cosine in hits]


def _best_first(facts: Sequence[ScoredFact]) -> list[ScoredFact]:
    return sorted(facts, key=lambda it: -it.score)

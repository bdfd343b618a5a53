"""The retriever's part in a turn: what to ground on, a line of the bank, a ranking of drafts."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from functools import lru_cache

from agent.dates.tense import Tense, tense_at
from agent.dialogue import OWN, Episode, Fact, Kind, Mode, ScoredFact, Turn, Vector
from agent.languages import reply_language
from agent.profile import Profile
from agent.protocols import Draft, Encoder, Recall, Search
from agent.retrieval.episodes import EVERY_EXCHANGE, recalled
from agent.retrieval.naming import naming
from agent.retrieval.queries import fact_vectors, reply_query, score
from agent.retrieval.questions import Question, looks_back, search_words
from agent.retrieval.subjects import OF_CLOCK, OF_MEMORY, Subject, subject_of, subjects
from agent.systems import PIPELINES, BankUse, Grounding
from agent.text import capitalised, stem

NEAREST = 5
_DOUBTFUL = 3
"""How many of the user's facts under the threshold a question about them may still be shown."""
_PAST = 2
_NAMED, _SEARCHED = 3, 200
"""How many of the user's facts a name can bring up, and among how many of the nearest."""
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
    about: Set[Subject] = frozenset()
    asks_by_name: bool = False
    """Whether the message asks about someone whom the user has named."""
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
        about = set() if turn.forwarded else subjects(turn.message, self._encoder)
        if about and about <= OF_CLOCK:  # The nearest facts have other dates, which mislead.
            return replace(found, about=about)
        asked = bool(about & OF_MEMORY) or (not about and looks_back(turn.message) > 0)
        question = Question.read(turn.message, turn.now, turn.speaker, turn.character.name)
        may_name = _may_ask_by_name(question, about)

        current, past = _user_facts(recall, query)
        if self._profile.tells_owners_apart:
            named = _naming(question, current + past)
        else:
            named = [] if _naming(question, own) else _naming(question, current + past * may_name)
        told = current[:NEAREST]
        if turn.speaker and asked and not self._profile.opening_facts:
            name = Fact(f"My name is {turn.speaker}.", Kind.USER)
            told = _best_first([*told, *self._if_near(name, query)])

        by_name = may_name and bool(named or Subject.ADVICE in about or capitalised(turn.message))
        episodes = self._episodes(turn, recall, about, asked=asked, by_name=by_name)
        if asked or episodes:
            told, episodes = self._with_past(turn, past[:NEAREST], told, episodes)

        sure = self._sure(told)
        if about == {Subject.TALK}:  # Some fact is near any tale of a shared past.
            sure = [it for it in sure if _has_a_word_of(question, it.fact)]
        own, sure = self._whose(about, self._sure(own), sure, named)
        # Nothing may be made up about the user, so there a doubtful fact beats none.
        if self._profile.tells_owners_apart:
            more = named + (told[:_DOUBTFUL] if asked or Subject.ADVICE in about else [])
        else:
            more = told[:1] if Subject.SPEAKER in about and not (sure or episodes) else []
        facts = _best_first(list(dict.fromkeys([*_best_first([*own, *sure])[:NEAREST], *more])))
        if self._profile.misreads_users and (Subject.SPEAKER in about or named):
            # It takes an episode for a fact, and ranks it first.
            drawn = {it.fact.turn_id for it in facts if it.fact.kind is Kind.USER} - {None}
            episodes = [it for it in episodes if it.id not in drawn]
        is_known = sure or episodes or Subject.PERSONA in about or (named and may_name)
        return replace(
            found,
            facts=facts,
            episodes=episodes,
            unremembered=bool(about & OF_MEMORY) and not is_known,
            about=about,
            asks_by_name=by_name and bool(named or episodes),
        )

    def _episodes(
        self, turn: Turn, recall: Recall, about: Set[Subject], *, asked: bool, by_name: bool
    ) -> list[Episode]:
        if self._profile.needs_plain_facts and about & OF_MEMORY:
            # It can't find an answer in its history either.
            turn = replace(turn, out_of_view=EVERY_EXCHANGE)
        episodes = recalled(turn, recall, self._encoder, looks_back=asked, by_name=by_name)
        if not self._profile.misreads_users:
            return episodes
        return [
            it
            for it in episodes
            if subject_of(it.message) is not Subject.NOT_LASTING
            and not subjects(it.message, self._encoder) & (OF_MEMORY | OF_CLOCK)
        ]

    def _with_past(
        self, turn: Turn, past: list[ScoredFact], told: list[ScoredFact], episodes: list[Episode]
    ) -> tuple[list[ScoredFact], list[Episode]]:
        """Adds the user's facts that have ended, and drops the exchanges that tell them as true.

        A small generator would answer "do I have a dog?" from such a fact, whatever its marking.
        """
        asks_of_past = tense_at(turn.message, len(turn.message.rstrip("?!. "))) is Tense.PAST
        over = set() if asks_of_past else {it.fact.turn_id for it in past} - {None}
        if asks_of_past or self._profile.tells_owners_apart:
            told = _best_first([*told, *past[:_PAST]])
        return told, [it for it in episodes if it.id not in over]

    def _whose(
        self,
        about: Set[Subject],
        own: list[ScoredFact],
        told: list[ScoredFact],
        named: list[ScoredFact],
    ) -> tuple[list[ScoredFact], list[ScoredFact]]:
        """Returns those of the persona's and the user's facts that the generator is to see.

        A small generator that is shown both takes the wrong one. Where the wording doesn't say
        whose are meant, as in "How old is Pepper?", a name does, or else the nearest fact.
        """
        if named and not (self._profile.tells_owners_apart or Subject.PERSONA in about):
            return [], named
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


def _user_facts(recall: Recall, query: Vector) -> tuple[list[ScoredFact], list[ScoredFact]]:
    """Returns the user's facts that hold, and those that have ended, nearest first."""
    current = _scored(recall.facts(query, [Kind.USER], _SEARCHED))
    still = {it.fact.text for it in current}
    past = _scored(recall.past(query, _SEARCHED))
    return current, [it for it in past if it.fact.text not in still]


def _may_ask_by_name(question: Question, about: Set[Subject]) -> bool:
    asks = about <= {Subject.SPEAKER, Subject.ADVICE} if about else "?" in question.text
    return asks and not question.of_bot


def _naming(question: Question, facts: Sequence[ScoredFact]) -> list[ScoredFact]:
    texts = naming(question, [it.fact.text for it in facts])
    return [it for it in facts if it.fact.text in texts][:_NAMED]


def _has_a_word_of(question: Question, fact: Fact) -> bool:
    return not set(map(stem, question.words)).isdisjoint(map(stem, search_words(fact.text)))


def _scored(hits: Sequence[tuple[Fact, float]]) -> list[ScoredFact]:
    return [ScoredFact(fact, score(cosine)) for fact, cosine in hits]


def _best_first(facts: Sequence[ScoredFact]) -> list[ScoredFact]:
    return sorted(facts, key=lambda it: -it.score)

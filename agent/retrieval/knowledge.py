"""Whose facts a message calls for, and which earlier exchanges it asks after."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

from agent.dates.tense import Tense, tense_at
from agent.dialogue import Episode, Fact, Kind, ScoredFact, Turn, Vector
from agent.profile import Profile
from agent.protocols import Encoder, Recall
from agent.retrieval.episodes import EVERY_EXCHANGE, recalled
from agent.retrieval.naming import naming
from agent.retrieval.queries import score
from agent.retrieval.questions import Question, looks_back
from agent.retrieval.subjects import OF_CLOCK, OF_MEMORY, Subject, subject_of, subjects
from agent.text import capitalised

NEAREST = 5
_DOUBTFUL, _ASKED_FOR = 3, 8
"""How many of the user's nearest facts are shown however far: as a help, and if asked for."""
_PAST, _SEQUELS = 2, 2
_NAMED, _SEARCHED = 3, 200
"""How many of the user's facts a name can bring up, and among how many of the nearest."""


@dataclass(frozen=True)
class Knowledge:
    facts: Sequence[ScoredFact] = ()
    episodes: Sequence[Episode] = ()
    unremembered: bool = False
    """Whether the message asks about the user or earlier talk, and nothing sure was found."""
    about: Set[Subject] = frozenset()
    asks_by_name: bool = False
    """Whether the message asks about someone whom the user has named."""


@dataclass(frozen=True)
class Inquiry:
    """One message's search of memory."""

    turn: Turn
    recall: Recall
    query: Vector
    own: Sequence[ScoredFact]
    """The persona's nearest facts."""
    encoder: Encoder
    profile: Profile

    def knowledge(self) -> Knowledge:
        about = self._about
        if about and about <= OF_CLOCK:  # The nearest facts have other dates, which mislead.
            return Knowledge(about=about)
        told, episodes = self._nearest(), self._episodes()
        if self._asks_of_memory or episodes:
            told, episodes = self._with_past(told, episodes)
        own, sure = self._whose(self._sure(self.own), self._relevant(told))
        doubtful = self._doubtful(told, has_answer=bool(sure or episodes))
        facts = best_first([*dict.fromkeys([*best_first([*own, *sure])[:NEAREST], *doubtful])])
        facts = self._with_sequels(facts)
        episodes = self._besides(facts, episodes)
        is_named = self._named and self._may_ask_by_name
        is_known = sure or episodes or is_named or Subject.PERSONA in about
        return Knowledge(
            facts,
            episodes,
            unremembered=bool(about & OF_MEMORY) and not is_known,
            about=about,
            asks_by_name=self._asks_by_name and bool(self._named or episodes),
        )

    @cached_property
    def _about(self) -> Set[Subject]:
        about = set() if self.turn.forwarded else subjects(self.turn.message, self.encoder)
        return about | {Subject.PERSONA} if about == {Subject.TALK} and self._asks_again else about

    @property
    def _asks_again(self) -> bool:
        """Whether it asks what the persona said, in the words of one of the persona's facts."""
        asked = self._question
        own = self._sure(self.own) if asked.words and asked.of_bot else []
        return any(2 * len(asked.shared_with(str(it.fact))) >= len(asked.words) for it in own)

    @cached_property
    def _question(self) -> Question:
        turn = self.turn
        return Question.read(turn.message, turn.now, turn.speaker, turn.character.name)

    @cached_property
    def _asks_of_memory(self) -> bool:
        return bool(self._about & OF_MEMORY) if self._about else looks_back(self.turn.message) > 0

    @property
    def _may_ask_by_name(self) -> bool:
        about, question = self._about, self._question
        asks = about <= {Subject.SPEAKER, Subject.ADVICE} if about else "?" in question.text
        return asks and not question.of_bot

    @property
    def _asks_by_name(self) -> bool:
        has_name = self._named or Subject.ADVICE in self._about or capitalised(self.turn.message)
        return self._may_ask_by_name and bool(has_name)

    @cached_property
    def _current(self) -> list[ScoredFact]:
        return scored(self.recall.facts(self.query, [Kind.USER], _SEARCHED))

    @cached_property
    def _past(self) -> list[ScoredFact]:
        still = {it.fact.text for it in self._current}
        ended = scored(self.recall.past(self.query, _SEARCHED))
        return [it for it in ended if it.fact.text not in still]

    @cached_property
    def _named(self) -> list[ScoredFact]:
        """The user's facts that name someone whom the message names."""
        sees_both = self.profile.tells_owners_apart
        if not sees_both and self._naming(self.own):
            return []
        past = self._past if sees_both or self._may_ask_by_name else []
        return self._naming([*self._current, *past])

    def _naming(self, facts: Sequence[ScoredFact]) -> list[ScoredFact]:
        texts = naming(self._question, [it.fact.text for it in facts])
        return [it for it in facts if it.fact.text in texts][:_NAMED]

    def _nearest(self) -> list[ScoredFact]:
        """Returns the user's nearest facts, with their name in a group if no prompt has it."""
        told, speaker = self._current[:NEAREST], self.turn.speaker
        if not (speaker and self._asks_of_memory) or self.profile.opening_facts:
            return told
        name = Fact(f"My name is {speaker}.", Kind.USER)
        cosine = float(self.encoder.candidates([name.text])[0] @ self.query)
        return best_first([*told, *self._sure(scored([(name, cosine)]))])

    def _episodes(self) -> list[Episode]:
        turn, encoder = self.turn, self.encoder
        if self.profile.needs_plain_facts and self._about & OF_MEMORY:
            # It can't find an answer in its history either.
            turn = replace(turn, out_of_view=EVERY_EXCHANGE)
        episodes = recalled(
            turn, self.recall, encoder, looks_back=self._asks_of_memory, by_name=self._asks_by_name
        )
        if not self.profile.misreads_users:
            return episodes
        return [
            it
            for it in episodes
            if subject_of(it.message) is not Subject.NOT_LASTING
            and not subjects(it.message, encoder) & (OF_MEMORY | OF_CLOCK)
        ]

    def _with_past(
        self, told: list[ScoredFact], episodes: list[Episode]
    ) -> tuple[list[ScoredFact], list[Episode]]:
        """Adds the user's facts that have ended, and drops the exchanges that tell them as true.

        A small generator would answer "do I have a dog?" from such a fact, whatever its marking.
        """
        message, past = self.turn.message, self._past[:NEAREST]
        asks_of_past = tense_at(message, len(message.rstrip("?!. "))) is Tense.PAST
        over = set() if asks_of_past else {it.fact.turn_id for it in past} - {None}
        if asks_of_past or self.profile.tells_owners_apart:
            told = best_first([*told, *past[:_PAST]])
        return told, [it for it in episodes if it.id not in over]

    def _relevant(self, told: Sequence[ScoredFact]) -> list[ScoredFact]:
        """Some fact is near any tale of a shared past, so there it must share a word too."""
        sure = self._sure(told)
        return self._with_a_word(sure) if self._about == {Subject.TALK} else sure

    def _with_a_word(self, facts: Sequence[ScoredFact]) -> list[ScoredFact]:
        return [it for it in facts if self._question.shared_with(it.fact.text)]

    def _whose(
        self, own: list[ScoredFact], told: list[ScoredFact]
    ) -> tuple[list[ScoredFact], list[ScoredFact]]:
        """Returns those of the persona's and the user's facts that the generator is to see.

        A small generator that is shown both takes the wrong one. Where the wording doesn't say
        whose are meant, as in "How old is Pepper?", a name does, or else the nearest fact.
        """
        about, sees_both = self._about, self.profile.tells_owners_apart
        if self._named and not (sees_both or Subject.PERSONA in about):
            return [], self._named
        if about == {Subject.SPEAKER}:
            return [], told
        if sees_both or {Subject.SPEAKER, Subject.PERSONA} <= about:
            return own, told
        if Subject.PERSONA in about:
            return own, []
        theirs = told and (Subject.ADVICE in about or not own or told[0].score > own[0].score)
        return ([], told) if theirs or Subject.TELLS in about else (own, [])

    def _doubtful(self, told: list[ScoredFact], *, has_answer: bool) -> list[ScoredFact]:
        """Nothing may be made up about the user, so there a doubtful fact beats none."""
        if self.profile.tells_owners_apart:
            is_wanted = self._asks_of_memory or Subject.ADVICE in self._about
            asked = self._current[:_ASKED_FOR] if Subject.SPEAKER in self._about else []
            return self._named + (told[:_DOUBTFUL] if is_wanted else []) + asked
        if Subject.SPEAKER not in self._about or has_answer:
            return []
        return (self._with_a_word(told) or told)[:1]

    def _with_sequels(self, facts: list[ScoredFact]) -> list[ScoredFact]:
        """Follows each fact that has ended with what ended it, which may be far from the message.

        "Where do I work?" is near "I was a clerk", and not near "I start at a bakery in May".
        """
        found = []
        for shown in facts:
            found.append(shown)
            if shown.fact.past and self.profile.tells_owners_apart:
                found += [it for it in self._current if _ended(it.fact, shown.fact)][:_SEQUELS]
        return list(dict.fromkeys(found))

    def _besides(self, facts: Sequence[ScoredFact], episodes: list[Episode]) -> list[Episode]:
        """A small generator takes an episode for a fact, and ranks it over those drawn from it."""
        if not (self.profile.misreads_users and (Subject.SPEAKER in self._about or self._named)):
            return episodes
        drawn = {it.fact.turn_id for it in facts if it.fact.kind is Kind.USER} - {None}
        return [it for it in episodes if it.id not in drawn]

    def _sure(self, facts: Sequence[ScoredFact]) -> list[ScoredFact]:
        return [it for it in facts if it.score >= self.encoder.fact_threshold]


def _ended(new: Fact, old: Fact) -> bool:
    """Whether `new` was told in the turn that ended `old`, or was written in its place."""
    if old.displaced_by is not None:
        return new.id == old.displaced_by
    return old.ended_by is not None and new.turn_id == old.ended_by


def scored(hits: Sequence[tuple[Fact, float]]) -> list[ScoredFact]:
    return [ScoredFact(fact, score(cosine)) for fact, cosine in hits]


def best_first(facts: Sequence[ScoredFact]) -> list[ScoredFact]:
    return sorted(facts, key=lambda it: -it.score)

"""What a message changes in memory: what it takes back, and what it newly tells of the user."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from agent.consistency.filter import Filter
from agent.correction import Corrector
from agent.dates import anchored
from agent.dialogue import Fact, Kind, Retraction, Turn, Vector
from agent.extraction import Extractor
from agent.news import News, user_news
from agent.profile import Profile
from agent.protocols import Encoder, Lookup, Matches, Prompt, Recall, Search
from agent.retraction import Request, Retractor
from agent.retrieval.naming import sharing_a_word
from agent.retrieval.questions import Question

_BACKGROUND, _SEARCHED = 2, 200
"""How many stored facts the note-taker is shown, and from among how many of the nearest."""


@dataclass(frozen=True)
class Heard:
    recall: Recall
    """Memory without what the message has ended or taken back, and with what it has restored."""
    news: Sequence[News] = ()
    request: Request | None = None
    retraction: Retraction | None = None

    @property
    def may_only_tell(self) -> bool:
        """Whether the message is the speaker's own words, and takes nothing back."""
        return self.request is not None and self.retraction is None


class Listener:
    def __init__(
        self, extractor: Extractor, encoder: Encoder, filter_: Filter, profile: Profile
    ) -> None:
        self._extractor = extractor
        self._profile = profile
        self._encoder = encoder
        self._filter = filter_
        self._retractor = Retractor(encoder, filter_)
        self._corrector = Corrector(encoder)

    def take_back(self, turn: Turn, recall: Recall) -> Heard:
        """Hears what the message retracts, which needs no generator."""
        if turn.forwarded or turn.cue:
            return Heard(recall)
        request = Request.read(turn.message, self._encoder, turn.character.name)
        if retraction := self._retractor.retraction(request, turn, recall):
            restored = [replace(fact, past=False) for fact in retraction.restored]
            recall = _Amended(
                recall, self._encoder, retraction.facts, restored, retraction.turn_ids
            )
        return Heard(recall, (), request, retraction)

    def note(self, turn: Turn, heard: Heard, opening: Sequence[Fact]) -> Heard:
        """Adds the message's news to what `take_back` has heard."""
        request, recall = heard.request, heard.recall
        if request is None:
            return heard
        if not request.act and (correction := self._corrector.correction(turn, recall)):
            without = _Amended(recall, self._encoder, correction.wrong)
            news = self._news(correction.mended, without, opening)
            news[:1] = [replace(it, replaces=(*correction.wrong, *it.replaces)) for it in news[:1]]
        else:
            news = self._news(replace(turn, message=request.rest), recall, opening)
        if ended := [old for each in news for old in each.replaces]:
            recall = _Amended(recall, self._encoder, ended)
        return replace(heard, recall=recall, news=news)

    def _news(self, turn: Turn, recall: Recall, opening: Sequence[Fact]) -> list[News]:
        prompt = replace(Prompt.of(turn, opening), background=self._background(turn, recall))
        claims = self._extractor.facts(prompt)
        dated = [anchored(claim, turn.now, turn.message) for claim in claims]
        return user_news(dated, recall, self._filter, self._encoder)

    def _background(self, turn: Turn, recall: Recall) -> list[Fact]:
        """Returns the facts that say who or what a message speaks of, lest a note-taker guess."""
        if not self._profile.notes_in_context:
            return []
        question = Question.read(turn.message, turn.now, turn.speaker, turn.character.name)
        if not question.words:
            return []
        [query] = self._encoder.queries([question.text], Search.RELATED)
        facts = {fact.text: fact for fact, _ in recall.facts(query, [Kind.USER], _SEARCHED)}
        return [facts[it] for it in sharing_a_word(question, list(facts))[:_BACKGROUND]]


@dataclass(frozen=True)
class _Amended:
    """A `Recall` with changes that aren't stored yet."""

    stored: Recall
    encoder: Encoder
    hidden: Collection[Fact]
    restored: Sequence[Fact] = ()
    hidden_turns: Collection[int] = ()

    def facts(self, query: Vector, kinds: Collection[Kind], limit: int) -> list[tuple[Fact, float]]:
        hits = self.stored.facts(query, kinds, limit + len(self.hidden))
        if self.restored and Kind.USER in kinds:
            cosines = self.encoder.candidates([fact.text for fact in self.restored]) @ query
            hits += zip(self.restored, cosines.tolist(), strict=True)
        return sorted((it for it in hits if it[0] not in self.hidden), key=lambda it: -it[1])[
            :limit
        ]

    def past(self, query: Vector, limit: int) -> list[tuple[Fact, float]]:
        gone = {*self.hidden, *self.restored}
        return [hit for hit in self.stored.past(query, limit) if hit[0] not in gone]

    def opening(self, limit: int) -> list[Fact]:
        return self.stored.opening(limit)

    def replies(self, query: Vector, limit: int) -> list[tuple[str, float]]:
        return self.stored.replies(query, limit)

    def episodes(self, lookup: Lookup) -> Matches:
        found = self.stored.episodes(lookup)
        shown = [it for it in found.matches if it.passage.turn_id not in self.hidden_turns]
        return replace(found, matches=shown)

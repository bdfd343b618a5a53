"""Finding the facts and the turns that a request refers to."""

from collections.abc import Sequence
from dataclasses import replace

from agent.consistency.filter import Filter
from agent.dialogue import Fact, Kind, Referent, Retraction, Turn, Vector
from agent.ending import Arbiter
from agent.protocols import Encoder, Lookup, Recall, Search
from agent.retraction import answers, sequels
from agent.retraction.details import Detail, is_detail
from agent.retraction.matching import has_synonyms, restates
from agent.retraction.requests import Act, Request
from agent.retrieval.episodes import EVERY_EXCHANGE, MEANING
from agent.retrieval.queries import score
from agent.retrieval.questions import search_words
from agent.text import names, stem

_SEARCHED = 200
"""How many of the speaker's nearest facts a request may mean."""
_SAME_MEANING = 1.2
"""How far over the fact threshold a fact must score, if it lacks the request's words."""

_Hits = Sequence[tuple[Fact, float]]


class Retractor:
    def __init__(self, encoder: Encoder, filter_: Filter) -> None:
        self._encoder = encoder
        self._filter = filter_

    def retraction(self, request: Request, turn: Turn, recall: Recall) -> Retraction | None:
        if request.act is None:
            return None
        if request.act is Act.FORGET_ALL:  # That is too much to do on a guess. A command does it.
            return Retraction(erases=True)
        found = [self._one(it, turn, recall) for it in (request, *request.further)]
        facts = dict.fromkeys(fact for it in found for fact in it.facts)
        restored = dict.fromkeys(fact for it in found for fact in it.restored if fact not in facts)
        return Retraction(
            request.erases,
            tuple(facts),
            tuple(restored),
            frozenset().union(*(it.turn_ids for it in found)),
            tuple(subject for it in found for subject in it.subjects),
            is_whole=all(it.is_whole for it in found),
        )

    def _one(self, request: Request, turn: Turn, recall: Recall) -> Retraction:
        detail = request.detail
        asked = detail.question if detail else request.phrase or request.words
        [query] = self._encoder.queries([asked], Search.FACT)
        active = recall.facts(query, [Kind.USER], _SEARCHED)
        past = recall.past(query, _SEARCHED)
        near = sorted([*active, *past] if request.erases else active, key=lambda hit: -hit[1])
        among = [fact for fact, _ in near]
        if request.act is Act.FORGET_OWN:
            found = _of([fact for fact in among if restates(request.words, fact.text)])
        elif detail:
            found = self._giving(detail, request, near, query, recall)
        elif request.phrase:
            found = self._about(request, near, query, recall)
        else:
            found = self._last_told(turn.referents, among, recall, erases=request.erases)
        restored = self._restored(found.facts, [it for it, _ in active], [it for it, _ in past])
        return replace(found, erases=request.erases, restored=restored)

    def _last_told(
        self, referents: Sequence[Referent], facts: Sequence[Fact], recall: Recall, *, erases: bool
    ) -> Retraction:
        """Returns the facts and the turns that "that" means.

        After "What do I take?", "delete that" means the answer, but "just kidding" the question.
        """
        is_answered = False
        for it in referents:
            if it.turn_id is None:
                held = tuple(fact for fact in facts if fact in it.facts)
                return Retraction(facts=held, is_whole=bool(held))
            told = [fact for fact in facts if fact.turn_id == it.turn_id]
            if erases and not told and answers.asks_of_memory(it, self._encoder):
                is_answered, found = True, self._sources(it, facts, recall)
                if found.facts or found.turn_ids:
                    return replace(found, turn_ids=found.turn_ids | {it.turn_id})
            elif erases:  # Said a second time, a thing adds no fact.
                told += [old for old in facts if old not in told and restates(it.message, old.text)]
            if told:
                return Retraction(facts=tuple(told), turn_ids=frozenset([it.turn_id]))
        turn_ids = frozenset(it.turn_id for it in referents if it.turn_id)
        return Retraction(turn_ids=turn_ids, is_whole=bool(turn_ids) and not is_answered)

    def _sources(self, exchange: Referent, facts: Sequence[Fact], recall: Recall) -> Retraction:
        """Returns the facts and the earlier messages that an answer told."""
        used = [fact for fact in facts if fact in exchange.facts]
        told = answers.facts_told(exchange, used, self._encoder)
        turn_ids = answers.turns_told(exchange, recall, self._encoder, surely=bool(told))
        drawn = [it for it in facts if it.turn_id in turn_ids and it not in told]
        return _of([*told, *answers.facts_told(exchange, drawn, self._encoder)], turn_ids)

    def _giving(
        self, detail: Detail, request: Request, near: _Hits, query: Vector, recall: Recall
    ) -> Retraction:
        """Returns the facts that give a detail and, if they are to be erased, the messages."""
        subject = request.subject
        texts = detail.given_in({it.text: cosine for it, cosine in near}, subject, self._encoder)
        found, turn_ids = [fact for fact, _ in near if fact.text in texts], []
        if request.erases:
            hits = recall.episodes(Lookup(subject, query, MEANING, EVERY_EXCHANGE)).matches
            own = [it for it in hits if not it.passage.by_bot]
            said = {it.passage.text: it.cosine for it in own}
            texts = detail.given_in(said, subject, self._encoder)
            turn_ids = [it.passage.turn_id for it in own if it.passage.text in texts]
        return replace(_of(found, turn_ids), is_whole=bool(found or turn_ids))

    def _about(self, request: Request, near: _Hits, query: Vector, recall: Recall) -> Retraction:
        """Returns what has most of a subject's words, and the fact that is nearest in meaning."""
        subject = request.subject
        wanted = set(map(stem, subject))
        shared = [len(wanted & _all_stems(fact.text)) for fact, _ in near]
        most = max([*shared, len(wanted) // 2 + 1])
        found = [fact for (fact, _), count in zip(near, shared, strict=True) if count == most]
        found += [it[0] for it in near[:1] if it[0] not in found and self._is_meant(request, *it)]
        if not request.erases:
            return _of(found)
        hits = recall.episodes(Lookup(subject, query, 0.0, EVERY_EXCHANGE)).matches
        telling = (it.passage for it in hits if 2 * len(it.words) > len(subject))
        turn_ids = [passage.turn_id for passage in telling if not passage.by_bot]
        if len(subject) == 1:  # It is all about "my brother", and not one thing about him.
            later = sequels.later_turns(turn_ids, [it.passage for it in hits])
            found += sequels.further_facts(found, later, [fact for fact, _ in near])
            turn_ids += later
        subjects = (subject,) if subject else ()
        return replace(_of(found, turn_ids), subjects=subjects, is_whole=bool(found or turn_ids))

    def _is_meant(self, request: Request, fact: Fact, cosine: float) -> bool:
        """Whether a request means a fact that lacks its words.

        The retriever can't tell one name from another, nor "I live in Hull" from "I live in Derby".
        So a name or a detail must be in the fact too, if only as a synonym or a translation.
        """
        if score(cosine) < self._encoder.fact_threshold + _SAME_MEANING:
            return False
        is_exact = names(request.phrase) or is_detail(fact.text, self._encoder)
        return not is_exact or has_synonyms(fact.text, request.subject, self._encoder)

    def _restored(
        self, going: Sequence[Fact], active: Sequence[Fact], past: Sequence[Fact]
    ) -> tuple[Fact, ...]:
        """Returns the facts that those going had ended, unless one that stays ends them too."""
        sources = {fact.turn_id for fact in going if not fact.past} - {None}
        notes = {fact.id for fact in going if not (fact.past or fact.turn_id)} - {None}
        ended = [it for it in past if it.ended_by in sources or it.displaced_by in notes]
        standing = {fact.id for fact in active if fact not in going} - {None}
        ended = [it for it in ended if it not in going and it.displaced_by not in standing]
        arbiter = Arbiter(self._filter)
        for stays in active:
            if ended and stays.turn_id in sources and stays not in going:
                over = arbiter.ended(stays.text, [self._filter.check(stays.text, ended)])
                ended = [fact for fact in ended if fact not in over]
        return tuple(ended)


def _of(facts: Sequence[Fact], turn_ids: Sequence[int] = ()) -> Retraction:
    """Facts go with the turns that they were drawn from."""
    own = (fact.turn_id for fact in facts if fact.turn_id)
    return Retraction(facts=tuple(facts), turn_ids=frozenset([*own, *turn_ids]))


def _all_stems(text: str) -> set[str]:
    return set(map(stem, search_words(text)))

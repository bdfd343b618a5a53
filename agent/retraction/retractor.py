"""Finding the facts and the turns that a request refers to."""

from collections.abc import Sequence

from agent.consistency.filter import Filter
from agent.dialogue import Fact, Kind, Referent, Retraction, Turn, Vector
from agent.ending import Arbiter
from agent.protocols import Encoder, Lookup, Recall, Search
from agent.retraction.requests import Act, Request
from agent.retrieval.episodes import EVERY_EXCHANGE
from agent.retrieval.queries import score
from agent.retrieval.questions import Question, search_words
from agent.retrieval.subjects import OF_MEMORY, subjects
from agent.text import names, sentences, stem

_SEARCHED = 200
"""How many of the speaker's nearest facts a request may mean."""
_SAME_MEANING = 1.2
"""How far over the fact threshold a fact must score, if it lacks the request's words."""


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
        phrase, subject = request.phrase, request.subject
        [query] = self._encoder.queries([phrase or request.words], Search.FACT)
        active = recall.facts(query, [Kind.USER], _SEARCHED)
        past = recall.past(query, _SEARCHED)
        near = [*active, *past] if request.erases else active
        among, is_own = [fact for fact, _ in near], request.act is Act.FORGET_OWN
        if is_own:
            facts = _restated(request.words, among)
            turn_ids = [fact.turn_id for fact in facts if fact.turn_id]
        elif phrase:
            facts = self._about(subject, phrase, near)
            turn_ids = [fact.turn_id for fact in facts if fact.turn_id]
            turn_ids += _turns_about(subject, query, recall) if request.erases else []
        else:
            facts, turn_ids = self._last_told(turn.referents, among, erases=request.erases)
        return Retraction(
            request.erases,
            tuple(facts),
            self._restored(facts, [it for it, _ in active], [it for it, _ in past]),
            frozenset(turn_ids),
            (subject,) if request.erases and subject else (),
            is_whole=bool(is_own or facts or turn_ids),
        )

    def _last_told(
        self, referents: Sequence[Referent], facts: Sequence[Fact], *, erases: bool
    ) -> tuple[list[Fact], list[int]]:
        """Returns the facts and the turns that "that" means.

        After "What do I take?", "delete that" means the answer, but "just kidding" the question.
        """
        for it in referents:
            held = [fact for fact in facts if fact in it.facts]
            if it.turn_id is None:
                return held, []
            told = [fact for fact in facts if fact.turn_id == it.turn_id]
            if erases and held and not told and subjects(it.message, self._encoder) & OF_MEMORY:
                told = _retold(it, held)
            if told:
                return told, [it.turn_id]
        return [], [it.turn_id for it in referents if it.turn_id]

    def _about(
        self, subject: Sequence[str], phrase: str, near: Sequence[tuple[Fact, float]]
    ) -> list[Fact]:
        """Returns the facts that have most of a subject's words, and the one nearest in meaning.

        The retriever can't tell one name from another, so a named subject is found by words alone.
        """
        wanted = set(map(stem, subject))
        shared = [len(wanted & set(map(stem, search_words(fact.text)))) for fact, _ in near]
        most = max([*shared, len(wanted) // 2 + 1])
        found = [fact for (fact, _), count in zip(near, shared, strict=True) if count == most]
        if near and not names(phrase):
            nearest, cosine = max(near, key=lambda hit: hit[1])
            if score(cosine) >= self._encoder.fact_threshold + _SAME_MEANING:
                found += [] if nearest in found else [nearest]
        return found

    def _restored(
        self, going: Sequence[Fact], active: Sequence[Fact], past: Sequence[Fact]
    ) -> tuple[Fact, ...]:
        """Returns the facts that those going had ended, unless one that stays ends them too."""
        sources = {fact.turn_id for fact in going if not fact.past} - {None}
        notes = {fact.id for fact in going if not (fact.past or fact.turn_id)} - {None}
        ended = [it for it in past if it.ended_by in sources or it.displaced_by in notes]
        ended = [fact for fact in ended if fact not in going]
        arbiter = Arbiter(self._filter)
        for stays in active:
            if ended and stays.turn_id in sources and stays not in going:
                over = arbiter.ended(stays.text, [self._filter.check(stays.text, ended)])
                ended = [fact for fact in ended if fact not in over]
        return tuple(ended)


def _retold(exchange: Referent, used: Sequence[Fact]) -> list[Fact]:
    """Returns the facts that an exchange has most of, or else the one that its answer has most of.

    "A nurse" tells little of "I work as a nurse at the Royal", but more than of any other fact.
    """
    asked, answer = _stems(exchange.message), _stems(exchange.reply)
    if told := [it for it in used if _has_most(asked | answer, _stems(it.text))]:
        return told
    new = {fact: len(_stems(fact.text) & (answer - asked)) for fact in used}
    best = [fact for fact in used if new[fact] and new[fact] == max(new.values())]
    return best if len(best) == 1 else []


def _restated(text: str, facts: Sequence[Fact]) -> list[Fact]:
    """Returns the stored facts that one of a text's sentences only says again."""
    said = [_stems(sentence) for sentence in sentences(text)]
    held = ((fact, _stems(fact.text)) for fact in facts)
    return [fact for fact, own in held if any(it <= own and _has_most(it, own) for it in said)]


def _stems(text: str) -> set[str]:
    return {stem(word) for it in sentences(text) for word in Question.read(it, None).words}


def _has_most(stems: set[str], of: set[str]) -> bool:
    return 2 * len(stems & of) > len(of)


def _turns_about(subject: Sequence[str], query: Vector, recall: Recall) -> list[int]:
    """Returns the turns whose message has most of a subject's words, if only in passing."""
    found = recall.episodes(Lookup(subject, query, 0.0, EVERY_EXCHANGE)).matches
    telling = (it.passage for it in found if 2 * len(it.words) > len(subject))
    return [passage.turn_id for passage in telling if not passage.by_bot]

"""Taking back what was said ("just kidding"), and forgetting it on request."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from agent.consistency.filter import Filter
from agent.dialogue import Fact, Kind, Retraction, Turn, Vector
from agent.ending import Arbiter
from agent.protocols import Encoder, Lookup, Recall, Search
from agent.retrieval.episodes import EVERY_EXCHANGE
from agent.retrieval.queries import score
from agent.retrieval.questions import Question, search_words
from agent.text import clauses, names, sentences, stem
from agent.wording import PatternModel, fixed_words
from agent.wording.meaning import MeaningModel, pooled

_MODEL = PatternModel("retractions.txt", others=["subjects.txt"])
_FORGETTING = MeaningModel("forgetting.txt", others=["retractions.txt", "subjects.txt"])
_OF_KEEPING = re.compile(
    r"\b(?:forg[eo]?t|delet|eras|remov|wip|scrub|purg|unlearn|clear|drop|rid\b|(?:un)?remember"
    r"|memor|stor[ei]|sav[ei]|ke(?:ep|pt)|retain|record|log\b|note|file|(?:hold|hang) on ?to"
    r"|заб[уы]|уд[ао]л|сотр|ст[её]р|убер|убра|вычерк|очист|памят|(?:за)?пом[ни]|(?:со)?хран|запис)",
    re.IGNORECASE,
)
"""Without a word for keeping or erasing, nothing is deleted, whatever else a text resembles."""
_SURE = 0.1
"""The score from which a text may delete something. Taking back can be undone, and needs 0."""
_DOUBT = 0.3
"""The lead that the last message needs over a named subject, which at worst finds nothing."""
_LONGEST = 200
"""Characters. A longer sentence tells a story."""
_SEARCHED = 200
"""How many of the speaker's nearest facts a request may mean."""
_SAME_MEANING = 1.2
"""How far over the fact threshold a fact must score, if it lacks the request's words."""


class Act(StrEnum):
    TAKE_BACK = "take back"
    """It means the message before."""
    TAKE_BACK_ABOUT = "take back about"
    TAKE_BACK_AND_TELL = "take back and tell"
    """As "jk im 25" does, with no comma to part the two."""
    JOKE = "joke"
    """It takes back its own words, as "I'm a billionaire jk" does."""
    FORGET = "forget"
    FORGET_LAST = "forget last"
    FORGET_ALL = "forget all"


_ERASING = (Act.FORGET, Act.FORGET_LAST, Act.FORGET_ALL)


@dataclass(frozen=True)
class Request:
    """What a message asks of memory."""

    rest: str
    """The part of the message that facts may still be drawn from."""
    act: Act | None = None
    words: str = ""
    """The sentence or clause that asks it."""

    @classmethod
    def read(cls, message: str, encoder: Encoder, persona: str = "") -> "Request":
        """Of several requests, it takes the first. A request to forget goes before the others."""
        # "Mara, just kidding" is no joke about Mara.
        called = rf"^(?:\w+ )?{re.escape(persona)}\b\W*"
        said = sentences(re.sub(called, "", message, flags=re.IGNORECASE) if persona else message)
        for text in dict.fromkeys([*said, " ".join(said)]):
            if act := _forgetting(text, encoder):
                return cls(" ".join(it for it in said if it not in text), act, _core(text))
        kept: list[str] = []
        act, words = None, ""
        for sentence in said:
            found, asking, rest = _taking_back(sentence)
            if found is Act.TAKE_BACK and kept and _says_more(kept[-1]):
                found, kept = Act.JOKE, kept[:-1]  # It means the sentence before it.
            if found and found is not Act.JOKE and not act:
                act, words, kept = found, asking, [] if found is Act.TAKE_BACK else kept
            kept += filter(None, [rest])
        return cls(message if kept == said else " ".join(kept), act, words)

    @property
    def erases(self) -> bool:
        return self.act in _ERASING


class Retractor:
    """Finds what a request refers to."""

    def __init__(self, encoder: Encoder, filter_: Filter) -> None:
        self._encoder = encoder
        self._filter = filter_

    def retraction(self, request: Request, turn: Turn, recall: Recall) -> Retraction | None:
        if request.act is None:
            return None
        if request.act is Act.FORGET_ALL:  # That is too much to do on a guess. A command does it.
            return Retraction(erases=True)
        phrase = "" if request.act in (Act.TAKE_BACK, Act.FORGET_LAST) else _phrase(request.words)
        subject = _subject(request.words) if phrase else ()
        [query] = self._encoder.queries([phrase or request.words], Search.FACT)
        active = recall.facts(query, [Kind.USER], _SEARCHED)
        past = recall.past(query, _SEARCHED)
        among = [*active, *past] if request.erases else active
        if not phrase:
            facts, turn_ids = _last_told(turn, [fact for fact, _ in among])
        else:
            facts = self._about(subject, phrase, among)
            turn_ids = [fact.turn_id for fact in facts if fact.turn_id]
            turn_ids += _turns_about(subject, query, recall) if request.erases else []
        restored = self._restored(facts, [it for it, _ in active], [it for it, _ in past])
        words = subject if request.erases else ()
        return Retraction(request.erases, tuple(facts), restored, frozenset(turn_ids), words)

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
        ended = [fact for fact in past if fact.ended_by in sources and fact not in going]
        arbiter = Arbiter(self._filter)
        for stays in active:
            if ended and stays.turn_id in sources and stays not in going:
                over = arbiter.ended(stays.text, [self._filter.check(stays.text, ended)])
                ended = [fact for fact in ended if fact not in over]
        return tuple(ended)


def _forgetting(text: str, encoder: Encoder) -> Act | None:
    if len(text) > _LONGEST or not _OF_KEEPING.search(text):
        return None
    whole, *parts = _FORGETTING.read([text, *clauses(text)], encoder)
    # A clause alone would mislead: "Forget my problems, what about yours?"
    score = (pooled(whole, _ERASING) + max(pooled(it, _ERASING) for it in (whole, *parts))) / 2
    whole[Act.FORGET] += _DOUBT
    return max(_ERASING, key=whole.__getitem__) if score > _SURE else None


def _core(request: str) -> str:
    """Returns the words that ask and name a subject, without the reasons and chatter around."""
    parts = (it.split() for sentence in sentences(request) for it in clauses(sentence))
    ends = (" ".join(part[i:]) for part in parts for i in range(len(part)))
    scores = {it: _MODEL.scores(it)[Act.FORGET] for it in ends if _subject(it)}
    return max((it for it in scores if scores[it] > 0), key=scores.__getitem__, default=request)


def _act(text: str) -> Act | None:
    label = _MODEL.label(text) if len(text) <= _LONGEST else None
    return Act(label) if label else None


def _taking_back(sentence: str) -> tuple[Act | None, str, str]:
    """Returns how a sentence takes something back, the words that do so, and what it adds."""
    parts, whole = clauses(sentence), _act(sentence)
    if whole is Act.TAKE_BACK_AND_TELL and len(parts) == 1:
        return Act.TAKE_BACK, sentence, sentence
    if whole in (Act.JOKE, Act.TAKE_BACK_ABOUT) and _act(parts[0]) is not Act.TAKE_BACK:
        return whole, sentence, ""
    places = [i for i, part in enumerate(parts) if _act(part) is Act.TAKE_BACK]
    if not places:
        return (whole, sentence, "") if whole is Act.TAKE_BACK else (None, "", sentence)
    act = Act.JOKE if _says_more("".join(parts[: places[0]])) else Act.TAKE_BACK
    return act, parts[places[0]], "".join(parts[places[-1] + 1 :])


def _says_more(text: str) -> bool:
    """Whether words before a "just kidding" are the joke, and not an "oh wait" or a "sorry"."""
    return not _MODEL.plain(text) <= _words_of(Act.TAKE_BACK)


def _subject(request: str) -> tuple[str, ...]:
    """Returns the words to search for what a request is about."""
    frame = _words_of(Act.FORGET, Act.FORGET_LAST, Act.TAKE_BACK_ABOUT)
    return tuple(word for word in Question.read(request, None).words if _MODEL.plain(word) - frame)


def _phrase(request: str) -> str:
    """Returns the end of a request, which says what it is about. "Delete that" has none."""
    said, subject = request.split(), set(_subject(request))
    named = [i for i, word in enumerate(said) if subject & set(search_words(word))]
    bare = _words_of(Act.FORGET_LAST)
    places = named or [i for i, word in enumerate(said) if _MODEL.plain(word) - bare]
    return " ".join(said[max(0, places[0] - 1) :]) if places else ""


@cache
def _words_of(*acts: Act) -> set[str]:
    """Returns the words that these acts' examples ask with."""
    texts = (text for label, text in _MODEL.examples if label in acts)
    return _MODEL.plain(" ".join(fixed_words(texts)))


def _last_told(turn: Turn, facts: Sequence[Fact]) -> tuple[list[Fact], list[int]]:
    """Returns the facts and the turn that "that" means."""
    for turn_id in turn.referents:
        if told := [fact for fact in facts if fact.turn_id == turn_id]:
            return told, [turn_id]
    return [], list(turn.referents[:1])


def _turns_about(subject: Sequence[str], query: Vector, recall: Recall) -> list[int]:
    """Returns the turns whose message has most of a subject's words, if only in passing."""
    found = recall.episodes(Lookup(subject, query, 0.0, EVERY_EXCHANGE)).matches
    telling = (it.passage for it in found if 2 * len(it.words) > len(subject))
    return [passage.turn_id for passage in telling if not passage.by_bot]

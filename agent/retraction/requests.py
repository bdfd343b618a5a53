"""Reading whether a message takes something back or asks to forget it, and in which words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache

from agent.protocols import Encoder
from agent.retraction.details import Detail
from agent.retraction.lists import adds, listed
from agent.retraction.run_ons import splits
from agent.retrieval.questions import Question, search_words
from agent.retrieval.subjects import Subject, subject_of
from agent.text import clauses, sentences
from agent.wording import PatternModel, fixed_words, plain_words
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
_WORDED = 0.2
"""The same, for a further request in a message that has one, which is read by its wording."""
_POSSIBLE, _PLAINLY = -0.35, 0.4
"""A text that scores only the first may delete too, if its wording scores the second."""
_DOUBT = 0.3
"""The lead that the last message needs over a named subject, which at worst finds nothing."""
_LONGEST = 200
"""Characters. A longer sentence tells a story."""
_LOOKS_BACK = re.compile(
    r"^\W*(?:that(?:['’]?s| is| was)|это (?:было|слишком))\b"
    r"|\b(?:say|said|tell|told|typ|writ|wrote|shar|mention)\w* (?:you |u )?(?:that|this)\W*$",
    re.IGNORECASE,
)
"""A clause about the message before, whatever other words it has."""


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
    FORGET_OWN = "forget own"
    """It means its own message, as in "I have asthma. Delete that"."""


_ERASING = (Act.FORGET, Act.FORGET_LAST, Act.FORGET_ALL)


@dataclass(frozen=True)
class Request:
    """What a message asks of memory."""

    rest: str
    """The part of the message that facts may still be drawn from."""
    act: Act | None = None
    words: str = ""
    """The sentence or clause that asks it or, with `FORGET_OWN`, the text that is meant."""
    further: tuple["Request", ...] = ()
    """What else the message asks to forget."""

    @classmethod
    def read(cls, message: str, encoder: Encoder, persona: str = "") -> "Request":
        """Requests to forget go before the others. Of those others, it takes the first."""
        # "Mara, just kidding" is no joke about Mara.
        called = rf"^(?:\w+ )?{re.escape(persona)}\b\W*"
        said = sentences(re.sub(called, "", message, flags=re.IGNORECASE) if persona else message)
        whole = " ".join(said)
        forgetting = _to_forget(said, encoder) or _to_forget([whole], encoder)
        if forgetting := forgetting or _run_on(whole, encoder):
            return forgetting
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
        return self.act in (*_ERASING, Act.FORGET_OWN)

    @property
    def phrase(self) -> str:
        """The end of the request, which says what it is about. "Delete that" has none."""
        return _phrase(self.words) if self.act in (Act.FORGET, Act.TAKE_BACK_ABOUT) else ""

    @property
    def subject(self) -> tuple[str, ...]:
        return _subject(self.words) if self.phrase else ()

    @property
    def detail(self) -> Detail | None:
        """The detail of the speaker's life that it names, if it names that and no more."""
        own = {word for word in plain_words(self.words) if _MODEL.plain(word) - _frame()}
        return Detail.named(self.words, own) if self.phrase else None


def _to_forget(said: Sequence[str], encoder: Encoder) -> Request | None:
    """Returns all that these sentences ask to forget, if anything."""
    found: list[Request] = []
    kept: list[str] = []
    for text in said:
        # Once it is plain what the message is about, a further request needs only the wording.
        act = _forgetting(text, encoder) or (_further(text) if found else None)
        if not act:
            kept.append(text)
            continue
        if act is Act.FORGET_ALL:
            return Request(" ".join(kept), act, text)
        items = _items(text, act)
        opening = "".join(" ".join(text.split()).partition(items[0])[:2]) if items else text
        for words in items or [""]:
            if _phrase(words):
                found.append(Request("", Act.FORGET, words))
            elif told := " ".join(filter(_tells, [*kept, _lead_up(opening)])):
                found.append(Request("", Act.FORGET_OWN, told))
            elif not found or adds(text):  # After "Forget my age", a "Delete it" only insists.
                found.append(Request("", Act.FORGET_LAST, words or text))
            kept, opening = [], ""  # It may be the very thing: "I am 38. Forget my age."
    return replace(found[0], rest=" ".join(kept), further=tuple(found[1:])) if found else None


def _further(text: str) -> Act | None:
    if _asks(text):
        return Act.FORGET
    return Act.FORGET_LAST if _is_bare(text) and adds(text) else None


def _run_on(message: str, encoder: Encoder) -> Request | None:
    """Reads a "delete that" which follows other words with no punctuation."""
    if not _OF_KEEPING.search(message[-_LONGEST:]):
        return None
    for told, asking in splits(message):
        if not _is_bare(asking):
            continue
        is_sure = _forgetting(asking, encoder)
        # A bare "forget that" also changes the subject, so it needs something lasting to forget.
        if _tells(told) and (is_sure or subject_of(told) is Subject.TELLS):
            return Request("", Act.FORGET_OWN, told)
        if is_sure:
            return Request("", Act.FORGET_LAST, asking)
    return None


def _forgetting(text: str, encoder: Encoder) -> Act | None:
    if len(text) > _LONGEST or not _OF_KEEPING.search(text):
        return None
    whole, *parts = _FORGETTING.read([text, *clauses(text)], encoder)
    # A clause alone would mislead: "Forget my problems, what about yours?"
    score = (pooled(whole, _ERASING) + max(pooled(it, _ERASING) for it in (whole, *parts))) / 2
    whole[Act.FORGET] += _DOUBT
    if score > _SURE:
        return max(_ERASING, key=whole.__getitem__)
    # An everyday subject, as in "forget about my dog", pulls the meaning towards small talk.
    return Act.FORGET if score > _POSSIBLE and _asks(text, _PLAINLY) else None


def _items(request: str, act: Act) -> list[str]:
    """Returns the words that ask for each thing that a request names, and a "that" among them."""
    core = _core(request)
    lists = (listed(it, lambda part: _asks(part) or _is_bare(part)) for it in (request, core))
    if len(items := max(lists, key=len)) > 1 and any(map(_phrase, items)):
        return [_core(it) or it for it in items if _phrase(it) or _is_bare(it)]
    if act is Act.FORGET_LAST:
        return []
    if core:
        return [core]
    # "My address, delete that" names a thing, and "I have asthma, delete that" tells one.
    is_told = subject_of(_lead_up(request)) is Subject.TELLS
    return [request] if _phrase(request) and not is_told else []


def _asks(text: str, bar: float = _WORDED) -> bool:
    """Whether a text is worded as a request to forget something that it names."""
    if len(text) > _LONGEST or not _OF_KEEPING.search(text):
        return False
    return _MODEL.label(text, bar) == Act.FORGET and bool(_phrase(text))


def _is_bare(text: str) -> bool:
    """Whether a text is worded as "delete that" or "forget that" is, and names nothing."""
    is_asking = _OF_KEEPING.search(text) and _act(text) in (Act.FORGET_LAST, Act.TAKE_BACK)
    return bool(is_asking) and not _phrase(text)


def _core(request: str) -> str:
    """Returns the words that ask and name a subject, without the reasons and chatter around."""
    return _best_end(request, Act.FORGET, _subject)


def _lead_up(request: str) -> str:
    """Returns the words before a "delete that"."""
    ends = (_best_end(request, it, _OF_KEEPING.search) for it in (Act.FORGET_LAST, Act.TAKE_BACK))
    asking = next(filter(None, ends), "")
    return " ".join(request.split()).partition(asking)[0] if asking else ""


def _best_end(text: str, act: Act, counts: Callable[[str], object]) -> str:
    """Of the ends of a text's clauses, returns the one that is worded most like an act, if any."""
    parts = (it.split() for sentence in sentences(text) for it in clauses(sentence))
    ends = (" ".join(part[i:]) for part in parts for i in range(len(part)))
    scores = {it: _MODEL.scores(it)[act] for it in ends if counts(it)}
    return max((it for it in scores if scores[it] > 0), key=scores.__getitem__, default="")


def _tells(text: str) -> bool:
    """Whether words before a "delete that" are what is meant, and no "I shouldn't have said it"."""
    return any(
        not _MODEL.plain(it) <= _chatter() or subject_of(it) is Subject.TELLS
        for it in clauses(text)
        if _MODEL.plain(it) - _words_of(Act.TAKE_BACK, Act.FORGET_LAST)
        and not _LOOKS_BACK.search(it)
    )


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
    return tuple(it for it in Question.read(request, None).words if _MODEL.plain(it) - _frame())


def _frame() -> set[str]:
    return _words_of(Act.FORGET, Act.FORGET_LAST, Act.TAKE_BACK_ABOUT)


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


@cache
def _chatter() -> set[str]:
    """Returns the words that people put around a request to forget their last message."""
    texts = (text for label, text in _FORGETTING.examples if label == Act.FORGET_LAST)
    return _MODEL.plain(" ".join(texts)) | _words_of(Act.TAKE_BACK, Act.FORGET_LAST)

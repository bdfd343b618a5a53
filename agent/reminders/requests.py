"""Taking a request for a reminder apart into its time and its subject."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from operator import or_

from agent.dates.times import Phrase, times_in
from agent.dates.when import Part, When
from agent.reminders.intents import Intent, Keyword, intent_of, keyword_in
from agent.text import sentences, stem, words

_MOST_SENTENCES = 20
_LONGEST_TIME = 80
"""Characters of a message that holds only a time."""
_POLITE = "please|pls|plz|thanks|thank you|thx|ok|okay|will you|would you|пожалуйста|плиз|спасибо"
_AGAIN = "again|also|too|as well|ещ[её](?: раз)?|снова|тоже"
_ASKING = (
    f"{_POLITE}|{_AGAIN}|can|could|would|will|you|u|ya|mind|hey|hi|hello|there|oh|so|be|able|should"
    "|and|btw|but|just|actually|no|yes|yeah|wait|sorry|i['’]?d|i|need|want|like|to|set|make|add|put"
    "|create|start|get|have|send|give|up|me|a|an|new|don['’]?t|do|not|let|help|think|forget|sure"
    "|ты|вы|мне|можешь|сможешь|можно|мог|могла|бы|а|и|ну|да|нет|так|привет|слушай|кстати|нужн[оа]"
    "|постав(?:ь|ить)|сдела(?:й|ть)|созда(?:й|ть)|добав(?:ь|ить)|заведи|не|дай|забудь|лучше"
)
"""The words that lead up to a keyword, and say nothing of the subject."""
_GREETING = (
    "good|morning|evening|night|lol|haha|cool|great|perfect|nice|lot|much|ty|cheers"
    "|добр(?:ое|ый)|утро|день|вечер|спокойной|ночи|большое|отлично|супер|хорошо|ок|спс"
)
_OPENING = re.compile(rf"(?:\W*\b(?:{_ASKING}|{_GREETING})\b)*\W*", re.IGNORECASE)
_ASKING_WORD = re.compile(f"{_ASKING}|{_GREETING}", re.IGNORECASE)
_AFTER_KEYWORD = re.compile(
    rf"(?:[\s,:;!?.—–-]*\b(?:{_POLITE}|{_AGAIN}|(?:for |to |at |in with )?me|us|up|instead"
    r"|when it['’]?s|мне|меня|нам|ка)\b)*[\s,:;!?.—–-]*",
    re.IGNORECASE,
)
_LINK = re.compile(
    r"(?:(?P<event>about|abt|bout|of|for|re|that|о том,? что|что|(?=(?:об?|про|насч[её]т) ))"
    r"|to|2)(?:\b[\s,:]*)",
    re.IGNORECASE,
)
_UNREAD_TIME = re.compile(
    r"(?:(?P<day>on|next)|at|in|after|before|when|после|перед|когда|через|в(?= \d))\s",
    re.IGNORECASE,
)
"""How a time starts. Where a subject would, it is one that wasn't understood."""
_CLOSING = re.compile(rf"[\s,]\b(?:{_POLITE}|instead|ладно|хорошо|ок)$", re.IGNORECASE)
_NO_SUBJECT = re.compile(
    r"(?:(?:об?|про) )?(?:it|that|this|them|something|smth|then|это|этом|н[её]м|ней|кое-что)?",
    re.IGNORECASE,
)
_AROUND_A_TIME = re.compile(
    rf"(?:\W*\b(?:(?:is|be|sounds) good|let['’]?s|{_ASKING}|it|that|instead|rather|better|change"
    r"|move|meant?|say|how|about|maybe|probably|guess|then|is|fine|great|perfect|works|sharp|snooze"
    r"|um+|hm+|ой|давай|перенеси|отложи|тогда|на|наверное|может|пойд[её]т|норм)\b)*\W*",
    re.IGNORECASE,
)
_ABOUT_CANCELLING = frozenset(
    map(
        stem,
        """cancel delete remove drop scrap scratch clear forget stop never mind need don t dont no
        longer anymore any more now turn off get rid of about for the that this it one my all every
        last latest them both bother nah отмени удали убери сними отключи выключи не надо нужно
        больше уже это то мое мои все всё последнее про о об на насчет
        """.split(),  # noqa: SIM905
    )
)
_MARKS = " \n\t,:;.!?—–-"


@dataclass(frozen=True)
class Request:
    intent: Intent
    subject: str = ""
    """In the speaker's own words. Of a cancellation, the words that say which reminder is meant."""
    when: When | None = None
    adds: bool = False
    """Whether it says "again" or "also"."""
    every: bool = False
    """Whether it cancels all."""

    def answered(self, message: str, now: datetime) -> "Request | None":
        """Returns the request with the time or the subject that a message gives, if any."""
        when, subject = time_alone(message, now, expected=True), ""
        if when is None and not message.rstrip().endswith("?"):
            start = _end_of(_AFTER_KEYWORD, message)
            when, subject = _read_tail(message, start, times_in(message, now), None)
        if subject and (self.subject or is_courtesy(subject)):
            return None
        if when:
            when = (self.when or When()).corrected(when, now.date())
        if not (when or subject):
            return None
        return replace(self, subject=self.subject or subject, when=when or self.when)


def requests_in(message: str, now: datetime) -> list[Request]:
    """Returns what a message that was sent `now` asks about reminders. Most ask nothing."""
    said = sentences(message)[-_MOST_SENTENCES:]
    intents = [intent_of(sentence) for sentence in said]
    others = [sentence for sentence, intent in zip(said, intents, strict=True) if not intent]
    found = []
    for sentence, intent in zip(said, intents, strict=True):
        if intent is Intent.SET:
            found.append(_to_set(sentence, others, now))
        elif intent:
            found.append(_to_cancel(sentence, now) if intent is Intent.CANCEL else Request(intent))
    return list(dict.fromkeys(found))


def asides(message: str, now: datetime) -> tuple[list[str], list[str]]:
    """Returns what else a message says, before its first request about reminders and after it.

    That may be "I have an exam on Friday", or "forget my address".
    """
    before: list[str] = []
    after: list[str] = []
    side = before
    for sentence in sentences(message)[-_MOST_SENTENCES:]:
        intent = intent_of(sentence)
        if intent is Intent.SET:
            side.append(_trimmed(sentence[: _keyword(sentence).start]) + ".")
        elif not intent:
            side.append(sentence)
        side = after if intent else side

    def telling(texts: list[str]) -> list[str]:
        return [it for it in texts if not (is_courtesy(it) or time_alone(it, now))]

    return telling(before), telling(after)


def time_alone(message: str, now: datetime, *, expected: bool = False) -> When | None:
    """Reads a message that gives a time and nothing else: "9", "make it tomorrow", «давай в 8».

    Unless a time is `expected`, a bare "morning" is a greeting.
    """
    if len(message) > _LONGEST_TIME:
        return None
    anywhere = expected or re.search(r"\d", message)
    found = times_in(message, now, range(len(message)) if anywhere else ())
    is_all = found and _end_of(_AROUND_A_TIME, _without(message, found)) == len(message)
    return reduce(or_, (it.when for it in found[::-1])) if is_all else None


def is_courtesy(message: str) -> bool:
    """Tells whether a message is no more than "ok, thanks"."""
    return _end_of(_OPENING, message) == len(message)


def without_times(text: str, now: datetime) -> str:
    return _without(text, times_in(text, now))


def _to_set(sentence: str, others: Sequence[str], now: datetime) -> Request:
    """The other sentences of the message may hold the subject or the time."""
    keyword = _keyword(sentence)
    start, opening = _end_of(_AFTER_KEYWORD, sentence, keyword.end), _end_of(_OPENING, sentence)
    expected = [start, *[opening] * bool(re.match("(?i)(?:at|в|к) ", sentence[opening:]))]
    times = times_in(sentence, now, expected)
    early = [it for it in times if it.end <= keyword.start]
    # "Tomorrow, remind me…" gives its time, and "I fly tomorrow, remind me…" that of an event.
    leading = [it for it in early if _opens(sentence[: keyword.start], it)]
    given = [it.when for it in leading] + list(filter(None, (time_alone(it, now) for it in others)))
    late = [it for it in times if it.start >= keyword.end]
    when, subject = _read_tail(sentence, start, late, reduce(or_, given) if given else None)
    told = [_trimmed(_without(sentence[: keyword.start], leading)), *others[::-1]]
    told = [_tidied(it) for it in told if _tells(it) and not ("?" in it or time_alone(it, now))]
    if when is None or (when.lead and not when.moment(now)):
        events = (it.when for text in told for it in times_in(text, now, ()))
        if event := next((it for it in events if (it.moment(now) or now) > now), None):
            when = when | event if when else event
    if keyword.kind in ("wake", "alarm") and not subject:
        subject = _tidied(_without(sentence, times)[keyword.start :])
        if when and when.either_half:
            when |= When(part=Part.MORNING)
    adds = bool(re.search(rf"(?i)\b(?:{_AGAIN})\b", sentence))
    return Request(Intent.SET, subject or next(iter(told), ""), when, adds)


def _read_tail(
    text: str, start: int, times: Sequence[Phrase], when: When | None
) -> tuple[When | None, str]:
    """Returns the time and the subject in what follows "remind me", given a time from before it."""
    if times and times[0].start <= start:
        when = times[0].when | when if when else times[0].when
        start, times = _end_of(_AFTER_KEYWORD, text, max(start, times[0].end)), times[1:]
    link = _LINK.match(text, start)
    start, taken = link.end() if link else start, []
    # In "tomorrow about the meeting at 5", the hour is the meeting's.
    is_event = link and link["event"] is not None
    for it in times[::-1]:
        if re.search(r"(?i)\b(?:the|my) $", text[: it.start]):  # "The 8:15 train".
            continue
        is_deadline = re.match("(?i)(?:for|by|на|к) ", text[it.start :])
        may_add = when and not (is_event or is_deadline) and _completes(it.when, when)
        if when is None or it.when.repeats or may_add:
            when = when | it.when if when else it.when
            taken.append(it)
        elif when.lead and not (when.day or when.clock):
            when |= it.when
    subject = _tidied(_without(text, taken)[start:])
    if when and not (link or when.exact) and (unread := _UNREAD_TIME.match(subject)):
        if unread["day"] and not when.day:
            when = When(vague=True)
        elif not when.part:
            when = replace(when, vague=True)
    return when, "" if _NO_SUBJECT.fullmatch(subject) else subject


def _tidied(subject: str) -> str:
    subject = " ".join(subject.split()).strip(_MARKS)
    while closing := _CLOSING.search(subject):
        subject = subject[: closing.start()].strip(_MARKS)
    return subject


def _completes(extra: When, when: When) -> bool:
    """Tells whether `extra` only gives the hour that `when` lacks, or the day."""
    if when.exact or extra.exact or when.lead or extra.vague:
        return False
    return not ((when.day and extra.day) or (when.clock and extra.clock) or extra.within)


def _to_cancel(sentence: str, now: datetime) -> Request:
    """Reads up to the end of the keyword's clause. After it comes a reason: "…, I did it"."""
    keyword = _keyword(sentence)
    sentence = sentence[: keyword.end] + re.split("[,;]", sentence[keyword.end :])[0]
    times = times_in(sentence, now)
    bare = _without(sentence, [*times, Phrase(keyword.start, keyword.end, When())])
    naming = [it for it in words(bare) if stem(it) not in _ABOUT_CANCELLING]
    subject = " ".join(it for it in naming if not _ASKING_WORD.fullmatch(it))
    every = bool(
        re.search(r"(?i)\b(?:reminders|every|все|всё|(?<!отмена )напоминания)\b", sentence)
    )
    return Request(Intent.CANCEL, subject, times[0].when if times else None, every=every)


def _keyword(sentence: str) -> Keyword:
    keyword = keyword_in(sentence)
    assert keyword
    return keyword


def _opens(head: str, time: Phrase) -> bool:
    """Tells whether a time opens the last clause of `head`, which ends at the keyword."""
    clause = re.split("[,;]", head[: time.start])[-1]
    return not (_trimmed(clause) or _trimmed(head[time.end :]))


def _tells(text: str) -> bool:
    """Tells whether a text says more than "hey Mara" does."""
    said = words(_trimmed(text))
    return sum(not _ASKING_WORD.fullmatch(word) for word in said) > ("i" not in said)


def _trimmed(text: str) -> str:
    """Returns a text without the words at its end that only lead up to a request."""
    said = list(re.finditer(r"\w+(?:['’]\w+)?", text))
    while said and _ASKING_WORD.fullmatch(said[-1][0]):
        said.pop()
    return text[: said[-1].end()] if said else ""


def _without(text: str, phrases: Sequence[Phrase]) -> str:
    """Blanks phrases out, so that the rest keeps its places."""
    for it in phrases:
        text = text[: it.start] + " " * len(text[it.start : it.end]) + text[it.end :]
    return text


def _end_of(pattern: re.Pattern[str], text: str, start: int = 0) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start

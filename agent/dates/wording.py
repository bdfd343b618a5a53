"""Writing dates into facts, and saying how far off they are."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta

from babel.dates import format_date, format_timedelta

from agent.dates.mentions import Mention, mentions
from agent.dates.periods import Period, Unit
from agent.dates.tense import Tense, tense_at
from agent.dialogue import Episode, Fact, Kind

_ENGLISH = {
    Unit.DAY: "'on' EEEE d MMMM y",
    Unit.WEEKEND: "'on the weekend of' d MMMM y",
    Unit.WEEK: "'in the week of' d MMMM y",
    Unit.MONTH: "'in' MMMM y",
    Unit.YEAR: "'in' y",
}
_RUSSIAN = {
    Unit.DAY: "в EEEE d MMMM y года",
    Unit.WEEKEND: "в выходные с d MMMM y года",
    Unit.WEEK: "на неделе с d MMMM y года",
    Unit.MONTH: "в MMMM y года",
    Unit.YEAR: "в y году",
}
_PREPOSITION = re.compile(
    r"\b(?:until|till|by|from|since|for|before|after|of|than|to|on|about|до|со?|после|на|к)\s$",
    re.IGNORECASE,
)
_UNCLEAR_BEFORE = re.compile(
    r"\b(?:born|about|around|over|almost|nearly|half|or|или|около|почти) $"
    r'|[«“][^»”]*$|^[^"]*"[^"]*$',
    re.IGNORECASE,
)
"""An idiom, a rough count, one of several, or a quotation."""
_UNCLEAR_AFTER = re.compile(
    r",? (?:of|or|или|and a half|(?:and|to|и(?: во?)?) \w+(?:day|ник|ерг|[дцт]у)|the \d+\w*)\b"
)
_WEEKDAY_ALONE = re.compile(
    r"(?!today|yesterday)\w+day(?: \w+)?|[а-я]+(?<!завтра)(?<!вчера)(?<!сегодня)", re.IGNORECASE
)
_RATE = re.compile(r"\b\d+ \w+ in an? \w+$")
_SPAN = re.compile(r"(?:(?P<weekend>weekend of|выходные с)|week of|неделе с) $")
_SINCE = re.compile(r"\b(?:since(?: the week of)?|(?<!неделе )(?<!выходные )с) $", re.IGNORECASE)
_YEARLY = re.compile(
    r"\b(?:birthdays?|bday|born|anniversary|name ?day|рожден\w+|др|годовщин\w+|именин\w*)\b",
    re.IGNORECASE,
)
_FARTHEST = timedelta(days=300)
"""A day with no year that would be further ahead has more likely just gone by."""
_CAPITALISED = re.compile(r"(?!(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)[A-ZА-Я]")


def anchored(text: str, now: datetime | None, source: str = "") -> str:
    """Returns a text that was said `now`, with dates in place of "tomorrow" and the like.

    A note may have "on Friday" where its `source` has "next Friday". The source then decides.
    """
    if now is None:
        return text
    for mention in reversed(mentions(text, now)):
        if mention.by_tense:
            mention = _as_in(source, mention, now)
        before, after = text[: mention.start], text[mention.end :]
        phrase = text[mention.start : mention.end]
        opens = not re.search(r"[^\s.!?]\s*$", before)
        if not mention.relative or _is_doubtful(before, phrase, after, opens):
            continue
        if phrase.isascii():
            written = _in_english(mention)
            if _PREPOSITION.search(before) or (opens and re.match(r" (?:is|was|will)\b", after)):
                written = written.partition(" ")[2]
        else:
            written = _in_russian(mention.period, bare=bool(_PREPOSITION.search(before)))
        if opens and phrase[0].isupper():
            written = written[0].upper() + written[1:]
        text = before + written + after
    return text


def ago(at: datetime, now: datetime) -> str:
    """Says in English how long before `now` something was: "yesterday", "3 weeks ago"."""
    if now - at < timedelta(minutes=2):
        return "just now"
    day = at.astimezone(now.tzinfo).date()
    if day == now.date() or now - at < timedelta(hours=2):
        return format_timedelta(at - now, threshold=1, add_direction=True, locale="en")
    return _distance(Period(day), now.date())


def as_fact(episode: Episode, now: datetime | None) -> Fact:
    """Returns an episode's message. Its "tomorrow" needs a date only if said on another day."""
    is_today = episode.at and now and episode.at.date() == now.date()
    return Fact(episode.message, Kind.USER, at=None if is_today else episode.at)


def as_of(fact: Fact, now: datetime | None, passed: str = "now past") -> Fact:
    """Returns a conversation's fact as a prompt should show it `now`.

    Each date is followed by how far off it is, and by `passed` if it is over, since a model can't
    subtract dates. A fact that was stored with "tomorrow" in it first gets the date that this
    meant. One that has ended says so.
    """
    if fact.past:
        fact = replace(fact, text=f"{fact.text.rstrip('.')} (no longer true).")
    if now is None or fact.kind is Kind.CANON:
        return fact
    said = fact.at.astimezone(now.tzinfo) if fact.at else None
    text = anchored(fact.text, said)
    for mention in reversed(mentions(text, said or now)):
        period, end = mention.period, mention.end
        has_year = re.search(r"\d{4}", text[mention.start : end])
        if not mention.relative and (has_year or (said and _was_coming(text, mention, said))):
            if span := _SPAN.search(text[: mention.start]):
                period = Period(period.day, Unit.WEEKEND if span["weekend"] else Unit.WEEK)
            over = period.last < now.date() and not _SINCE.search(text[: mention.start])
            past = f", {passed}" if over else ""
            text = f"{text[:end]} ({_distance(period, now.date())}{past}){text[end:]}"
    return replace(fact, text=text)


def awaited_day(text: str, said: datetime) -> date | None:
    """Returns the day of the event that a fact looked ahead to when it was `said`, if any.

    A weekend counts as its Sunday. A week or a month is too long to say when it was over.
    """
    text = anchored(text, said)
    for mention in reversed(mentions(text, said)):
        period, before = mention.period, text[: mention.start]
        if span := _SPAN.search(before):
            period = Period(period.day, Unit.WEEKEND if span["weekend"] else Unit.WEEK)
        is_short = period.unit in (Unit.DAY, Unit.WEEKEND) and not _SINCE.search(before)
        ahead = tense_at(text, mention.start) is Tense.FUTURE and period.last >= said.date()
        if is_short and ahead and not mention.relative:
            return period.last
    return None


def _was_coming(text: str, mention: Mention, said: datetime) -> bool:
    """Whether a date with no year is that of one event, which lay ahead when it was `said`."""
    period = mention.period
    is_near = period.unit is Unit.DAY and period.day - said.date() <= _FARTHEST
    return is_near and tense_at(text, mention.start) is Tense.FUTURE and not _YEARLY.search(text)


def _as_in(source: str, mention: Mention, now: datetime) -> Mention:
    days = (it for it in mentions(source, now) if it.period.unit is Unit.DAY)
    same = [it for it in days if it.period.day.weekday() == mention.period.day.weekday()]
    is_clear = len(same) == 1 and not same[0].by_tense
    return replace(mention, period=same[0].period) if is_clear else mention


def _is_doubtful(before: str, phrase: str, after: str, opens: bool) -> bool:
    """Tells whether a phrase may be a title, a name or a part of something longer."""
    if not opens and _CAPITALISED.match(phrase):
        return True
    if _WEEKDAY_ALONE.fullmatch(phrase):
        # As in "My favourite day is Friday".
        return not re.search(r"\b(?:until|till|by) $", before)
    if _RATE.search(before + phrase) or phrase.casefold() == "через день":
        return True
    return bool(_UNCLEAR_BEFORE.search(before) or _UNCLEAR_AFTER.match(after))


def _in_english(mention: Mention) -> str:
    written = format_date(mention.period.first, _ENGLISH[mention.period.unit], "en")
    return written.replace("on", f"on the {mention.part} of", 1) if mention.part else written


def _in_russian(period: Period, *, bare: bool) -> str:
    """Babel's names are put into the cases that «в» asks for."""
    if bare:
        return format_date(period.first, "d MMMM y года", "ru")
    preposition, name, *rest = format_date(period.first, _RUSSIAN[period.unit], "ru").split()
    if period.unit is Unit.MONTH:
        name = name[:-1] + "е"
    return " ".join(["во" if name == "вторник" else preposition, re.sub("а$", "у", name), *rest])


def _distance(period: Period, today: date) -> str:
    if period.unit is Unit.YEAR:
        count, unit = period.day.year - today.year, "year"
    elif period.unit is Unit.MONTH:
        count, unit = 12 * (period.day.year - today.year) + period.day.month - today.month, "month"
    elif period.unit is not Unit.DAY and abs((period.day - today).days) <= 60:
        count = (period.first - Period(today, period.unit).first).days // 7
        unit = period.unit.name.lower()
    else:
        count, unit = (period.day - today).days, "day"
    if abs(count) <= 1:
        named = ("today", "tomorrow", "yesterday")
        return named[count] if unit == "day" else f"{('this', 'next', 'last')[count]} {unit}"
    if unit == "day" and abs(count) > 60:
        return format_timedelta(timedelta(count), threshold=2, add_direction=True, locale="en")
    if unit == "month" and abs(count) > 24:
        count, unit = round(count / 12), "year"
    return f"in {count} {unit}s" if count > 0 else f"{-count} {unit}s ago"

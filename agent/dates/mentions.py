"""Finding the phrases that name a day, a week, a month or a year.

Only whole phrases of known shapes count. A search for anything that could be a date finds one in
"I may go".
"""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

import dateparser
from babel.dates import get_day_names, get_month_names

from agent.dates.periods import Period, Unit
from agent.dates.tense import Tense, tense_at


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    period: Period
    relative: bool
    """Whether it is said in words such as "tomorrow", rather than by the calendar."""
    part: str = ""
    """The part of the day that an English phrase names, such as "morning"."""
    by_tense: bool = False
    """Whether it is a weekday with no "next", "this" or "last" to say which."""


# Russian names come with the endings that they have after «в» too.
_WEEKDAYS = {
    spelling.lower(): number
    for language in ("en", "ru")
    for number, name in get_day_names(locale=language).items()
    for spelling in (name, re.sub("а$", "у", name))
}
_MONTHS = {
    spelling.lower(): number
    for language in ("en", "ru")
    for number, name in get_month_names(locale=language).items()
    for spelling in (name, re.sub("[ая]$", "е", name))
}
_UNITS = {
    Unit.DAY: "days?|день|дня|дней",
    Unit.WEEKEND: "weekend|выходны[ех]",
    Unit.WEEK: "weeks?|недел[еиюь]",
    Unit.MONTH: "months?|месяц(?:а|е|ев)?",
    Unit.YEAR: "years?|год[ау]?|лет",
}
_UNIT = f"(?P<unit>{'|'.join(_UNITS.values())})"
_WEEKDAY, _MONTH = f"(?P<weekday>{'|'.join(_WEEKDAYS)})", f"(?P<month>{'|'.join(_MONTHS)})"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|-?го)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?: год[ау])?"
_PART = "(?P<part>morning|afternoon|evening|night)"
_WHICH = "(?P<which>last|next|this(?: coming| past)?|(?:прошл|следующ|эт)[а-я]{1,2})"
_PHRASES = [
    re.compile(rf"(?<![\w'’-])(?=(?P<phrase>{pattern})(?![\w'’-]))", re.IGNORECASE)
    for pattern in (
        rf"(?:(?:(?:on|во?) )?{_WEEKDAY},? (?:the )?)?{_DAY} (?:of )?{_MONTH}(?:,? {_YEAR})?",
        rf"(?:(?:on )?{_WEEKDAY},? )?{_MONTH} (?:the )?{_DAY}(?:,? {_YEAR})?",
        rf"{_MONTH},? {_YEAR}",
        rf"(?:in|в) {_MONTH}(?!,? \d)",
        rf"(?:in|в) {_YEAR}",
        rf"(?P<counted>(?P<within>in) \w+ {_UNIT})(?:['’]? time)?",
        rf"(?P<counted>через (?:\w+ )?{_UNIT})",
        rf"(?P<counted>\w+ {_UNIT} (?:ago|назад))",
        r"(?P<counted>(?P<unit>неделю|месяц|год) назад)",
        r"(?P<counted>(?:(?:the )?day after )?tomorrow|(?:(?:the )?day before )?yesterday|today"
        rf"|(?:после)?завтра|(?:поза)?вчера|сегодня)(?: {_PART})?",
        rf"(?P<which>to(?=night)|this (?!night)|last (?=night)){_PART}",
        rf"(?:(?:on|во?) )?(?:{_WHICH} )?{_WEEKDAY}(?: {_PART})?",
        rf"(?:(?:на|в) )?{_WHICH} {_UNIT}",
        r"(?:на|в) (?P<unit>выходны[ех])",
    )
]
_NO_DATE_AFTER = re.compile(
    r"\b(?:an?|the|my|his|her|our|their|your|every|each|no|other|any|one|that"
    r"|кажд\w+|один|полтора|\w+дцать|сорок|\w+десят|twenty|thirty|forty|fifty)\s$|\d[.,]$",
    re.IGNORECASE,
)
"""As in "my last year at school" and "like there's no tomorrow", or the end of a longer number."""
_LONGEST_LOOK = 300
"""Characters on each side of a phrase that are read for its tense."""


def mentions(text: str, now: datetime, tense: Tense | None = None) -> list[Mention]:
    """Returns the periods that a text names, in order, if it was said `now`.

    `tense` says which Friday or January is meant. By default the text's verbs decide.
    """
    found: list[Mention] = []
    matches = [match for phrase in _PHRASES for match in phrase.finditer(text)]
    for match in sorted(matches, key=lambda match: -len(match["phrase"])):
        start, end = match.span("phrase")
        if any(start < it.end and it.start < end for it in found):
            continue
        said = {
            name: value.casefold().strip() for name, value in match.groupdict("").items() if value
        }
        relative = not said.keys() & {"month", "year"}
        before = text[max(0, start - _LONGEST_LOOK) : start]
        if relative and _NO_DATE_AFTER.search(before):
            continue
        lean = tense or tense_at(before + text[start : end + _LONGEST_LOOK], len(before))
        if period := (_relative if relative else _by_calendar)(said, now.date(), lean):
            by_tense = relative and "weekday" in said and "which" not in said
            found.append(Mention(start, end, period, relative, said.get("part", ""), by_tense))
    return sorted(found, key=lambda mention: mention.start)


def _by_calendar(said: dict[str, str], today: date, tense: Tense) -> Period | None:
    unit = Unit.DAY if "day" in said else Unit.MONTH if "month" in said else Unit.YEAR
    month, day = _MONTHS.get(said.get("month", ""), 1), int(said.get("day", 1))
    try:
        period = Period(date(int(said.get("year", today.year)), month, day), unit)
    except ValueError:
        return None
    if "year" in said:
        return period
    years = -(period.first > today) if tense is Tense.PAST else int(period.last < today)
    return Period(period.day + Unit.YEAR.step * years, unit)


def _relative(said: dict[str, str], today: date, tense: Tense) -> Period | None:
    unit = next(
        (u for u, names in _UNITS.items() if re.fullmatch(names, said.get("unit", ""))), None
    )
    if "counted" in said:
        # "I read it in three days" says how long, not when.
        if "within" in said and tense is not Tense.FUTURE:
            return None
        day = _counted(said["counted"], today)
        return Period(day, unit or Unit.DAY) if day else None
    which = said.get("which", "")
    steps = -1 if re.match("last|this past|прошл", which) else int(which[:4] in ("next", "след"))
    if not which and tense is Tense.HABIT:
        return None
    if "weekday" in said:
        return _weekday(_WEEKDAYS[said["weekday"]], today, steps, tense, bool(which))
    if unit is Unit.DAY:
        return None
    period = Period(today, unit or Unit.DAY).moved(steps)
    looks_back = unit is Unit.WEEKEND and not steps and tense is Tense.PAST
    return period.moved(-1) if looks_back and period.first > today else period


def _weekday(weekday: int, today: date, steps: int, tense: Tense, may_be_today: bool) -> Period:
    """Next Friday is next week's. Last Friday is the latest, even if that was this week."""
    ahead = weekday - today.weekday()
    if steps > 0:
        days = ahead + 7
    elif not (steps or ahead) and may_be_today:
        days = 0
    elif steps < 0 or tense is Tense.PAST:
        days = ahead % 7 - 7
    else:
        days = ahead % 7 or 7
    return Period(today + timedelta(days))


def _counted(phrase: str, today: date) -> date | None:
    """Reads "the day after tomorrow" or «две недели назад», and nothing as vague as "years ago"."""
    parsed = dateparser.parse(
        re.sub("^day ", "the day ", phrase),
        languages=["en" if phrase.isascii() else "ru"],
        settings={"RELATIVE_BASE": datetime.combine(today, time(12)), "PARSERS": ["relative-time"]},
    )
    return parsed.date() if parsed and abs(parsed.year - today.year) < 150 else None

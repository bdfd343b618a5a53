"""Finding the phrases that say when something is to happen. `mentions` finds the days in them."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar
from zoneinfo import ZoneInfo

import dateparser
from dateutil.relativedelta import relativedelta
from dateutil.rrule import MONTHLY, rrule

from agent.dates.mentions import mentions
from agent.dates.periods import Unit
from agent.dates.spelling import Respelt
from agent.dates.tense import Tense
from agent.dates.when import DAY, HOUR, Part, When

_UNITS = {
    "h|hrs?|hours?|ч|час(?:а|ов|ик|ика|ок)?": HOUR,
    "m|mins?|minutes?|м|мин|минут(?:у|ы|ку|ки|ок)?": timedelta(minutes=1),
    "s|secs?|seconds?|сек|секунд[уы]?": timedelta(seconds=1),
}
_PARTS = {
    "morning|first thing|утром|с утра|утречком|утро": Part.MORNING,
    "lunch(?: ?time)?|в обед": Part.LUNCH,
    "afternoon|after lunch|(?<!с )днем(?! рожд)|после обеда": Part.AFTERNOON,
    "evening|вечером|вечерком|к вечеру|вечер": Part.EVENING,
    "night|bedtime|before bed|ночью|перед сном": Part.NIGHT,
}
_PART_ALONE = "morning|lunch|afternoon|evening|night|bedtime|утро|вечер"
_ZONES = {
    "utc|gmt": "UTC",
    "e[sd]?t|eastern": "America/New_York",
    "c[sd]t|central": "America/Chicago",
    "p[sd]?t|pacific": "America/Los_Angeles",
    "ces?t": "Europe/Berlin",
    "bst|uk time": "Europe/London",
    "msk|(?:по )?мск|по москве": "Europe/Moscow",
}
_UNIT = "|".join(_UNITS)
_AMOUNT = r"\d{1,4}(?:[.,]\d+| and a half| с половиной)?"
_PIECE = re.compile(rf"(?:({_AMOUNT}) ?|an? )?({_UNIT})(?![^\W\d])")
_LENGTH = rf"(?P<length>(?:(?:{_AMOUNT} ?|an? )?(?:{_UNIT}))(?:(?: and| и)? ?\d+ ?(?:{_UNIT}))?)"
_ROUGHLY = "(?:(?:about|around|like|exactly|примерно|ровно|где-то) )?"
_HALF = r"(?: ?(?P<half>[ap]\.?m\b\.?|утра|вечера|ночи|дня))?"
_CLOCK = (
    rf"{_ROUGHLY}(?:(?P<at>at|@|во?|к|(?P<loose>for|by|to|around|на|около)) ?)?{_ROUGHLY}"
    r"(?:(?P<offset>half(?: past)?|(?:a )?quarter (?:past|to)|\d\d? past) )?"
    r"(?P<hour>\d\d?)(?:(?P<mark>[:.\- ]?)(?P<minute>[0-5]\d))?"
    rf"(?P<oclock> ?(?:o['’ ]?clock|-?ish|час(?:а|ов|ам)?|ч))?{_HALF}"
)
_ENDS_A_TIME = re.compile(
    r" ?(?:$|[,.!?;\n]|(?:to|about|abt|re|so|that|and|then|please|pls|plz|ok|thanks|instead"
    r"|пожалуйста|плиз|чтобы|что|об?|про)\b)"
)
_BEFORE_A_DAY = re.compile(r"\b(?:on|for|by|на|к) $")
_LIKE_AN_ARTICLE = re.compile(r"\b(?:her|that)\b")
"""`mentions` finds no day after these, as in "her Friday", but there is one in "call her today"."""

Said = dict[str, str]
T = TypeVar("T")


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    when: When
    doubtful: bool = False
    """Whether it is a time only where one is expected, like the end of "a table for 2"."""


def times_in(text: str, now: datetime, expected: Collection[int] = (0,)) -> list[Phrase]:
    """Returns the times in a text, in order, each joined with those that stand next to it.

    `expected` holds the places at which a time is likely to start.
    """
    respelt = Respelt.of(text)
    found: list[Phrase] = []
    for phrase in [*_days(respelt.text, now), *_by_pattern(respelt.text, now)]:
        if not any(phrase.start < it.end and it.start < phrase.end for it in found):
            found.append(phrase)
    joined: list[Phrase] = []
    starts = {it.start for it in found}
    for phrase in sorted(found, key=lambda it: it.start):
        start, end = respelt.span(phrase.start, phrase.end)
        if joined and not text[joined[-1].end : start].strip(" ,"):
            joined[-1] = Phrase(joined[-1].start, end, joined[-1].when | phrase.when)
            continue
        leads_on = phrase.end + 1 in starts and respelt.text.startswith(("at", "в"), phrase.start)
        if not phrase.doubtful or leads_on or start in expected:
            joined.append(Phrase(start, end, phrase.when))
    return joined


def _days(text: str, now: datetime) -> Iterator[Phrase]:
    masked = _LIKE_AN_ARTICLE.sub(lambda word: "_" * len(word[0]), text)
    for it in mentions(masked, now, Tense.FUTURE):
        counted = re.match(r"in (?:a|\d{1,3}) |через", text[it.start : it.end])
        is_a_day = counted or it.period.unit is Unit.DAY
        when = When(day=it.period.day) if is_a_day else When(within=it.period)
        before = _BEFORE_A_DAY.search(text, 0, it.start)
        part = _named(_PARTS, it.part) if it.part else None
        yield Phrase(before.start() if before else it.start, it.end, replace(when, part=part))


def _by_pattern(text: str, now: datetime) -> Iterator[Phrase]:
    for pattern, read in _READERS:
        for match in pattern.finditer(text):
            said = {name: value for name, value in match.groupdict().items() if value}
            if when := read(said, now):
                ends = bool(_ENDS_A_TIME.match(text, match.end()))
                is_bare = read is _clock and not _is_marked(said)
                if not is_bare or ends or "at" in said:
                    doubtful = "loose" in said or not (ends and "at" in said)
                    yield Phrase(*match.span(), when, doubtful if is_bare else "doubtful" in said)


def _is_marked(said: Said) -> bool:
    """Tells whether a number is plainly a time of day."""
    if said.get("half") == "дня" or said.get("oclock", "").strip().startswith("ч"):
        return "at" in said and "loose" not in said  # «На 2 часа» and «3 дня» say how long.
    return said.get("mark") == ":" or bool(said.keys() & {"half", "oclock", "offset"})


def _clock(said: Said, now: datetime) -> When | None:
    hour, minute, half = int(said["hour"]), int(said.get("minute", 0)), said.get("half", "")
    if hour > 24:
        return None
    if offset := said.get("offset"):
        size = int(offset.split()[0]) if offset[0].isdigit() else 30 if "half" in offset else 15
        minute = -size if offset.endswith("to") else size
    if half and hour <= 12:
        later = half[0] == "p" or half in ("вечера", "дня") or (half == "ночи" and 6 < hour < 12)
        hour = hour % 12 + 12 * (later and (half, hour) != ("дня", 11))
    # Russians who write the minutes count the hours to 24.
    by_24 = said["hour"][0] == "0" or ("minute" in said and not said.get("at", "").isascii())
    either_half = 0 < hour <= 12 and not (half or by_24)
    return When(clock=timedelta(hours=hour, minutes=minute), either_half=either_half)


def _length(said: Said) -> timedelta:
    if "length" not in said:
        return float(said["count"]) * _named(_UNITS, said.get("unit", "min"))
    total = timedelta(minutes=int(said.get("count", 0)))
    for amount, unit in _PIECE.findall(said["length"]):
        number = re.sub(" .*", ".5", amount).replace(",", ".")
        total += float(number or 1) * _named(_UNITS, unit)
    return total


def _delay(said: Said, now: datetime) -> When:
    return When(exact=now.astimezone(UTC) + _length(said))


def _days_before(said: Said, now: datetime) -> When:
    days = int(said.get("count", 1)) * (7 if said.get("unit", "").startswith(("w", "нед")) else 1)
    return When(lead=days * DAY, part=Part.EVENING if said.get("unit") == "night" else None)


def _numeric_date(said: Said, now: datetime) -> When | None:
    """Reads "15.01" or "1/15". Of "1/5" nobody can tell which month it is in."""
    written = said["date"]
    first, second = map(int, re.split("[./-]", written)[:2])
    if "/" in written and first != second and max(first, second) <= 12:
        return When(vague=True, within=mentions("this year", now)[0].period)
    order = "YMD" if first > 31 else "MDY" if "/" in written and second > 12 else "DMY"
    has_year = len(re.split("[./-]", written)) == 3
    parsed = dateparser.parse(
        written if has_year else f"{written}{'/' if '/' in written else '.'}{now.year}",
        languages=["en"],
        settings={"DATE_ORDER": order, "PARSERS": ["absolute-time"]},
    )
    if not parsed or (order == "DMY" and parsed.month != second):
        return None
    is_over = not has_year and parsed.date() < now.date()
    return When(day=parsed.date() + relativedelta(years=is_over))


def _day_of_month(said: Said, now: datetime) -> When:
    return When(day=rrule(MONTHLY, now.date(), bymonthday=int(said["day"]))[0].date())


def _named(table: dict[str, T], said: str) -> T:
    return next(value for names, value in table.items() if re.fullmatch(names, said))


_DAY_NUMBER = r"(?P<day>[12]\d|3[01]|[1-9])"
_READERS: list[tuple[re.Pattern[str], Callable[[Said, datetime], When | None]]] = [
    (re.compile(rf"(?<![\w.:/-])(?:{pattern})(?![\w'’/]|[.:]\d)"), read)
    for pattern, read in (
        (
            r"(?:every|each)(?: other| \d+)? (?:\w*days?|morning|evening|night|weeks?|weekend"
            rf"|months?|year|{_UNIT})|on (?:\w+days|weekends)"
            rf"|(?:everyday|daily|hourly|weekly|monthly)(?={_ENDS_A_TIME.pattern}| (?:at|on|in)\b)"
            r"|(?:\d+ times|once|twice) a (?:day|week|month)|еже\w+но"
            rf"|кажд\w+ (?:\d+ )?(?:{_UNIT}|д[ен]\w+|утро|вечер|ночь|недел\w|месяц\w*|год|выходные"
            r"|понедельник|вторник|среду|четверг|пятницу|субботу|воскресенье)"
            r"|(?:\d+ )?раза? в (?:день|неделю|месяц)"
            r"|по (?:утрам|вечерам|будням|выходным|\w+(?:никам|ергам|ницам|ботам|еньям)|средам)",
            lambda said, now: When(repeats=True),
        ),
        (
            rf"{_LENGTH} (?:before(?:hand| that| it)?|earlier|in advance)",
            lambda said, now: When(lead=_length(said)),
        ),
        (rf"за {_LENGTH}(?: до этого)?", lambda said, now: When(lead=_length(said))),
        (r"(?:the|a|(?P<count>\d\d?)) (?P<unit>days?|night|weeks?) before(?:hand)?", _days_before),
        (r"за (?:(?P<count>\d\d?) )?(?P<unit>день|дня|дней|недел[юи])|накануне", _days_before),
        (rf"(?:in|after|через) {_ROUGHLY}{_LENGTH}(?:(?<=h)(?P<count>\d\d))?(?: time)?", _delay),
        (rf"{_LENGTH} from now", _delay),
        (rf"(?P<unit>{_UNIT}) через (?P<count>\d{{1,4}})", _delay),
        (rf"(?:in|через) (?P<count>\d{{1,2}})(?={_ENDS_A_TIME.pattern})", _delay),
        (rf"(?P<doubtful>for|(?<=таймер )на) {_LENGTH}", _delay),
        (rf"^(?=\d|an? ){_LENGTH}$", _delay),
        (
            r"(?<!at )(?<!\bв )(?:(?:on|for|на) )?(?P<date>20\d\d-\d\d-\d\d"
            r"|\d\d?(?:\.[01]\d(?:\.(?:20)?\d\d)?|/\d\d?(?:/(?:20)?\d\d)?))(?! ?[ap]m)",
            _numeric_date,
        ),
        (
            rf"(?:on (?:the )?|the ){_DAY_NUMBER}(?:st|nd|rd|th)(?={_ENDS_A_TIME.pattern}| at| in)",
            _day_of_month,
        ),
        (rf"{_DAY_NUMBER}(?:-?го(?: числа)?| числа)", _day_of_month),
        (_CLOCK, _clock),
        (
            rf"(?:(?:in the|at|around|на) |(?=(?P<doubtful>{_PART_ALONE})\b)|)"
            rf"(?P<part>{'|'.join(_PARTS)})",
            lambda said, now: When(part=_named(_PARTS, said["part"])),
        ),
        (
            rf"(?:(?<=[\dm] )|(?<=[ар]а ))(?P<zone>{'|'.join(_ZONES)})",
            lambda said, now: When(zone=ZoneInfo(_named(_ZONES, said["zone"]))),
        ),
        (
            r"later(?: on)?|soon|some ?(?:time|day)|at some point|after (?:work|school|dinner)"
            r"|in a (?:bit|while|little while|few(?: \w+)?)|(?:по)?позже|потом|как-нибудь|на днях"
            r"|когда-нибудь|после (?:работы|школы|ужина)|через (?:несколько|какое-то) \w+",
            lambda said, now: When(vague=True),
        ),
    )
]
"""Where two match the same words, the earlier stands."""

"""Fixed answers about the date and the last talk, for a generator whose prompt has neither."""

from collections.abc import Set

from babel.dates import format_date, format_time, format_timedelta

from agent.dialogue import Turn
from agent.languages import fixed_line_language
from agent.retrieval.subjects import Subject

_ANSWERS = {
    Subject.DAY: {"en": "It's {}.", "ru": "Сегодня {} года."},
    Subject.TIME: {"en": "It's {}.", "ru": "Сейчас {}."},
    Subject.GAP: {"en": "We last talked {}.", "ru": "В прошлый раз мы говорили {}."},
}


def by_the_clock(turn: Turn, about: Set[Subject]) -> str:
    """Answers whatever a message asks that only the clock can tell."""
    if not (turn.now and about & _ANSWERS.keys()):
        return ""
    language = fixed_line_language(turn, turn.message)
    told = {
        Subject.DAY: format_date(turn.now, "EEEE, d MMMM y", language),
        Subject.TIME: format_time(turn.now.time(), "HH:mm", locale=language),
    }
    if turn.last_talk:
        days = turn.last_talk.astimezone(turn.now.tzinfo).date() - turn.now.date()
        gap = days if days.days < -1 else turn.last_talk - turn.now  # People count by the calendar.
        told[Subject.GAP] = format_timedelta(gap, threshold=2, add_direction=True, locale=language)
    return " ".join(_ANSWERS[it][language].format(told[it]) for it in told if it in about)

"""Fixed answers about the date and the last talk, for a generator whose prompt has neither."""

from babel.dates import format_date, format_time, format_timedelta

from agent.dialogue import Turn
from agent.languages import fixed_line_language
from agent.text import sentences
from agent.wording import PatternModel

_MODEL = PatternModel("clock.txt")
_SURE = 0.2
_LONGEST = 120
_ANSWERS = {
    "day": {"en": "It's {}.", "ru": "Сегодня {} года."},
    "time": {"en": "It's {}.", "ru": "Сейчас {}."},
    "gap": {"en": "We last talked {}.", "ru": "В прошлый раз мы говорили {}."},
}


def by_the_clock(turn: Turn) -> str | None:
    """Returns the answer, if a message ends by asking what only the clock can tell."""
    asked = "".join(sentences(turn.message)[-1:])
    if turn.forwarded or not turn.now or not 0 < len(asked) <= _LONGEST:
        return None
    language = fixed_line_language(turn, asked)
    match label := _MODEL.label(asked, _SURE):
        case "day":
            told = format_date(turn.now, "EEEE, d MMMM y", language)
        case "time":
            told = format_time(turn.now.time(), "HH:mm", locale=language)
        case "gap" if turn.last_talk:
            gap = turn.last_talk - turn.now
            told = format_timedelta(gap, threshold=2, add_direction=True, locale=language)
        case _:
            return None
    return _ANSWERS[label][language].format(told)

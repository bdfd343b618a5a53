"""How reminders are worded, in the language that `use_language` has set."""

import re
from collections.abc import Sequence
from datetime import datetime

from babel.dates import format_datetime

from agent.reminders.intents import keyword_in
from bot.translation import gettext as _
from memory.tables.reminders import Reminder

MARK = "⏰ "
"""Stands before the user's own words when a reminder arrives."""


def language_for(text: str) -> str:
    """Returns "ru" or "en". A word such as "remind" decides, since a subject can be in any."""
    keyword = keyword_in(text)
    telling = text[keyword.start : keyword.end] if keyword else text
    return "ru" if re.search("(?i)[а-я]", telling) else "en"


def written(moment: datetime, now: datetime) -> str:
    """Writes a moment in the time zone of `now`."""
    # The pattern and the locale for Babel, as the catalogue gives them.
    pattern, locale = _("EEEE d MMMM y 'at' HH:mm|en").split("|")
    return format_datetime(moment.astimezone(now.tzinfo), pattern, locale=locale)


def line_for(reminder: Reminder, now: datetime) -> str:
    return f"{written(reminder.due_at, now)} — {reminder.subject}"


def confirmation(reminder: Reminder, now: datetime, moved: bool, has_zone: bool) -> str:
    text = (
        _("Okay, I've moved it to {time} ({zone}): {subject}")
        if moved
        else _("Okay, I'll remind you on {time} ({zone}): {subject}")
    )
    text = text.format(
        time=written(reminder.due_at, now), zone=now.tzinfo, subject=reminder.subject
    )
    if has_zone:
        return text
    hint = _(
        "If that isn't your time zone, send /undo, set yours as in /timezone Berlin, and ask again."
    )
    return f"{text}\n\n{hint}"


def listing(reminders: Sequence[Reminder], now: datetime) -> str:
    """Lists reminders by their ids, so that a number from an old list can't cancel another one."""
    how = _("To set one, say “remind me tomorrow at 9 to call mum”.")
    if not reminders:
        return " ".join([_("No reminder is set."), how])
    heading = _("These reminders are set ({zone}):").format(zone=now.tzinfo)
    lines = "\n".join(f"{it.id}. {line_for(it, now)}" for it in reminders)
    return f"{heading}\n{lines}\n\n{how} " + _("To cancel one, send /reminders cancel NUMBER.")


def arrival(subject: str, in_character: str = "") -> str:
    """Returns a reminder's message, which has the user's words whatever the character wrote."""
    opening = in_character or _("Here's the reminder that you asked me for.")
    return f"{opening.replace(MARK, '')}\n\n{MARK}{subject}"


def subject_in(arrived: str) -> str:
    return arrived.partition(MARK)[2]

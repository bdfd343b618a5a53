"""Reporting the facts of an import that contradict each other, or the canon that they joined."""

import asyncio
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from agent.dialogue import Fact
from bot.translation import gettext as _
from memory.sheet import Sheet

if TYPE_CHECKING:
    from agent.consistency.filter import Filter

_SHOWN = 20
_CHECKED_AT_ONCE = 300
"""More new facts than this would keep someone who is at a terminal waiting for long."""
CHECK_LATER = "To look for facts that contradict each other: incharacter persona check NAME"


class Addition(NamedTuple):
    sheet: Sheet
    """The persona as it now stands."""
    lines: Collection[str]
    """The lines of its canon that are new."""


def is_too_long_to_wait_for(additions: Sequence[Addition]) -> bool:
    return sum(len(lines) for _sheet, lines in additions) > _CHECKED_AT_ONCE


async def conflict_report(filter_: "Filter", additions: Sequence[Addition]) -> str:
    """Lists the pairs that conflict, or returns nothing if there are none.

    The models get the work in small steps, so turns get theirs in between and it can be cancelled.
    """
    paragraphs: list[str] = []
    for sheet, lines in additions:
        canon = [Fact(text, key=key) for key, text in sheet.profile.items()]
        canon += map(Fact, sheet.facts)
        steps = filter_.conflicts_among(canon, set(lines), sheet.name)
        while len(paragraphs) <= _SHOWN:
            if (pairs := await asyncio.to_thread(next, steps, None)) is None:
                break
            paragraphs += [f"{sheet.name}:\n• {one}\n• {other}" for one, other in pairs]
    if not paragraphs:
        return ""
    head = _("These facts seem to contradict each other. All are in canon, until you change them.")
    more = [_("There are more. Mend these, and run `incharacter persona check NAME`.")]
    return "\n\n".join([head, *paragraphs[:_SHOWN], *more * (len(paragraphs) > _SHOWN)])

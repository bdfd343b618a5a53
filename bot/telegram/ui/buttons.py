"""The buttons under a reply."""

from aiogram.filters.callback_data import CallbackData
from aiogram.types import InlineKeyboardMarkup
from aiogram.utils.keyboard import InlineKeyboardBuilder

from memory.tables.chats import StoredTurn


class Rate(CallbackData, prefix="rate"):
    turn_id: int
    up: bool


class Retry(CallbackData, prefix="retry"):
    turn_id: int


def under_reply(turn: StoredTurn, *, retry: bool = True) -> InlineKeyboardMarkup:
    """Makes one row of buttons, with a tick on the rating that was given."""
    row = InlineKeyboardBuilder()
    for thumb, rating in (("👍", 1), ("👎", -1)):
        text = f"{thumb} ✓" if turn.rating == rating else thumb
        row.button(text=text, callback_data=Rate(turn_id=turn.id, up=rating > 0))
    if retry and not turn.trace.cue:
        row.button(text="🔄", callback_data=Retry(turn_id=turn.id))
    return row.as_markup()

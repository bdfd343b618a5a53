"""Shows long lists a page at a time, with buttons."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from aiogram.filters.callback_data import CallbackData
from aiogram.methods import EditMessageText
from aiogram.types import (
    CallbackQuery,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    Message,
    TelegramObject,
)
from pydantic import Field

from bot.telegram.outbound.responder import Responder, split

RowId = Annotated[int, Field(ge=0, lt=2**63)]
"""A payload can be made up, and must still fit a column."""
Row = list[InlineKeyboardButton]
Item = TypeVar("Item")
_IN_A_ROW = 4


@dataclass(frozen=True)
class Page:
    """The page of `total` items that is nearest to `wanted`, since lists shrink. From 1."""

    wanted: int
    total: int
    size: int = 8

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def number(self) -> int:
        return min(max(self.wanted, 1), self.last)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def of(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.offset : self.offset + self.size]

    def arrows(self, to: Callable[[int], CallbackData]) -> Row:
        """Returns buttons to the pages before and after, and to both ends."""
        here = self.number
        labels = {1: "« {}", self.last: "{} »", here - 1: "‹ {}", here + 1: "{} ›"}
        return [
            button(labels[number].format(number), to(number))
            for number in sorted(labels)
            if number != here and 1 <= number <= self.last
        ]


def one_line(text: str, characters: int) -> str:
    """Returns `text` on one line, cut to a length."""
    line = " ".join(text.split())
    return line if len(line) <= characters else f"{line[: characters - 1]}…"


def button(text: str, payload: CallbackData) -> InlineKeyboardButton:
    return InlineKeyboardButton(text=text, callback_data=payload.pack())


def in_rows(buttons: Row) -> list[Row]:
    return [buttons[i : i + _IN_A_ROW] for i in range(0, len(buttons), _IN_A_ROW)]


def keyboard(rows: Iterable[Row]) -> InlineKeyboardMarkup | None:
    filled = [row for row in rows if row]
    return InlineKeyboardMarkup(inline_keyboard=filled) if filled else None


async def show(
    event: Message | CallbackQuery, answer: Responder, text: str, rows: Iterable[Row] = ()
) -> None:
    """Sends a page or, after a press, edits it into the pressed message if it fits there."""
    buttons = keyboard(rows)
    shown = event.message if isinstance(event, CallbackQuery) else None
    if isinstance(shown, Message) and len(split(text)) == 1:
        await answer.call(
            EditMessageText(
                chat_id=shown.chat.id, message_id=shown.message_id, text=text, reply_markup=buttons
            )
        )
    else:
        await answer(text, buttons=buttons)


async def acknowledge(
    handler: Callable[[TelegramObject, dict[str, Any]], Awaitable[Any]],
    press: TelegramObject,
    data: dict[str, Any],
) -> None:
    """Middleware that stops a pressed button's spinner, so that no handler has to."""
    assert isinstance(press, CallbackQuery)
    await handler(press, data)
    await data["answer"].call(press.answer())

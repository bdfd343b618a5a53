"""Recognising a command in a message."""

from typing import Any

from aiogram import Bot
from aiogram.filters import Command
from aiogram.types import Message


class _TypedCommand(Command):
    async def __call__(self, message: Message, bot: Bot) -> bool | dict[str, Any]:
        """Takes no command from someone else's forwarded words, or from a transcript."""
        typed = message.forward_origin is None and message.voice is None
        return typed and await super().__call__(message, bot)


def command(*names: str) -> Command:
    """Matches a typed command in any letter case, and gives handlers its `command`."""
    return _TypedCommand(*names, ignore_case=True)

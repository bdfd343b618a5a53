"""Turns away a message that is over its sender's hourly allowance, unless a safeguard is for it."""

from collections.abc import Awaitable, Callable
from typing import Any

from aiogram.types import TelegramObject

from bot.telegram.messages import Received
from bot.turn.participant import UserMessage


async def safeguards_only(
    handler: Callable[[TelegramObject, dict[str, Any]], Awaitable[Any]],
    event: TelegramObject,
    data: dict[str, Any],
) -> Any:
    """Comes after `AccessControl`, which gives it `turn_away`, and after transcription."""
    received: Received = data["received"]
    if turn_away := data.get("turn_away"):
        message_id = received.message.message_id if received.message else None
        said = UserMessage(received.text, message_id, forwarded=received.forwarded)
        if not (received.text and await data["turns"].concern(data["participant"], said)):
            return await turn_away()
    return await handler(event, data)

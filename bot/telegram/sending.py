"""Delivering what is in the outbox."""

import logging
from typing import Any

from aiogram import Bot, methods
from aiogram.exceptions import (
    AiogramError,
    TelegramBadRequest,
    TelegramEntityTooLarge,
    TelegramForbiddenError,
    TelegramMigrateToChat,
    TelegramNotFound,
    TelegramRetryAfter,
)
from aiogram.types import BufferedInputFile, Message

from memory.database import Database
from memory.tables.queues import Outgoing

log = logging.getLogger(__name__)

_FINAL = (TelegramForbiddenError, TelegramBadRequest, TelegramNotFound, TelegramEntityTooLarge)
_LONGEST_WAIT = 30


class Sender:
    """A crash between sending a message and recording that sends it again; it is never lost."""

    def __init__(self, bot: Bot, database: Database) -> None:
        self._bot = bot
        self._database = database

    async def send(self, outgoing: Outgoing) -> None:
        sent = None
        try:
            sent = await self._call(outgoing)
        except _FINAL as error:
            log.warning("Telegram refused a message for good (%s)", type(error).__name__)
        except TelegramRetryAfter as error:
            return await self._postpone(outgoing, error.retry_after)
        except AiogramError as error:
            log.warning("Can't send a message (%s); trying again", type(error).__name__)
            return await self._postpone(
                outgoing, min(0.5 * 2 ** min(outgoing.failures, 10), _LONGEST_WAIT)
            )
        async with self._database.transaction() as stores:
            await stores.outbox.finish(outgoing)
            if outgoing.turn_id and isinstance(sent, Message):
                await stores.turns.note_delivery(outgoing.turn_id, sent.chat.id, sent.message_id)
        return None

    async def _call(self, outgoing: Outgoing) -> Any:
        parameters = dict(outgoing.payload)
        if outgoing.attachment is not None:
            parameters["document"] = BufferedInputFile(outgoing.attachment, parameters["document"])
        method = getattr(methods, outgoing.method)
        try:
            return await self._bot(method(**parameters))
        except TelegramMigrateToChat as moved:
            async with self._database.transaction() as stores:
                await stores.groups.move(outgoing.telegram_chat_id, moved.migrate_to_chat_id)
            if "message_id" in parameters:  # The old group's ids mean other messages in the new.
                return None
            parameters |= {"chat_id": moved.migrate_to_chat_id, "reply_parameters": None}
            return await self._bot(method(**parameters))

    async def _postpone(self, outgoing: Outgoing, seconds: float) -> None:
        async with self._database.transaction() as stores:
            await stores.outbox.postpone(outgoing, seconds)

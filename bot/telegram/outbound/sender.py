"""Delivers what is in the outbox."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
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
    TelegramUnauthorizedError,
)
from aiogram.types import BufferedInputFile, Message

from bot.monitoring import metrics
from bot.telegram.client import WRONG_TOKEN
from bot.telegram.outbound.rate_limits import RateLimiter
from memory.database import Database
from memory.stores import Stores
from memory.stores.queues import LeaseLostError
from memory.tables.queues import Outgoing

log = logging.getLogger(__name__)

_FINAL = (TelegramForbiddenError, TelegramBadRequest, TelegramNotFound, TelegramEntityTooLarge)
_LONGEST_WAIT = 30
_MOST_FAILURES = 24 * 3600 // _LONGEST_WAIT
"""A day's worth, after which a message stops holding up its chat."""
_UPLOAD_SECONDS = 300
_RECORD_AGAIN = 0.5


class Sender:
    """Sends leased rows. After a crash between sending and recording, that one goes again."""

    def __init__(self, bot: Bot, database: Database, limiter: RateLimiter) -> None:
        self._bot = bot
        self._database = database
        self._limiter = limiter

    async def send(self, outgoing: Outgoing) -> None:
        if outgoing.method != methods.AnswerCallbackQuery.__name__:
            if wait := self._limiter.member_wait(outgoing):
                async with self._database.transaction() as stores:
                    return await stores.outbox.postpone(outgoing, wait, failed=False)
            await self._limiter.take(outgoing)
        try:
            sent = await self._call(outgoing)
        except _FINAL as error:
            log.warning("Telegram refused a message for good (%s)", type(error).__name__)
            await self._finish(outgoing, "refused", error)
        except TelegramRetryAfter as error:
            self._limiter.pause(outgoing.telegram_chat_id, error.retry_after)
            await self._postpone(outgoing, "flood_control", error.retry_after, failed=False)
        except Exception as error:
            await self._after_failure(outgoing, error)
        else:
            await self._finish(outgoing, "sent", sent)

    async def _call(self, outgoing: Outgoing) -> Any:
        parameters = dict(outgoing.payload)
        if outgoing.attachment is not None:
            parameters["document"] = BufferedInputFile(outgoing.attachment, parameters["document"])
        patience = None if outgoing.attachment is None else _UPLOAD_SECONDS
        method = getattr(methods, outgoing.method)
        try:
            return await self._bot(method(**parameters), request_timeout=patience)
        except TelegramMigrateToChat as moved:
            async with self._database.transaction() as stores:
                await stores.groups.move(outgoing.telegram_chat_id, moved.migrate_to_chat_id)
            if "message_id" in parameters:  # The old group's ids mean other messages in the new.
                return None
            parameters |= {"chat_id": moved.migrate_to_chat_id, "reply_parameters": None}
            return await self._bot(method(**parameters), request_timeout=patience)

    async def _after_failure(self, outgoing: Outgoing, error: Exception) -> None:
        if outgoing.failures >= _MOST_FAILURES:
            log.error("Gave up on a message after a day of tries (%s)", type(error).__name__)
            await self._finish(outgoing, "given_up")
            return
        if isinstance(error, TelegramUnauthorizedError):
            log.error(WRONG_TOKEN)
        else:
            trace = None if isinstance(error, AiogramError) else error
            name = type(error).__name__
            log.warning("Can't send a message (%s); trying again", name, exc_info=trace)
        wait = min(0.5 * 2 ** min(outgoing.failures, 10), _LONGEST_WAIT)
        await self._postpone(outgoing, "failed", wait, failed=True)

    async def _postpone(self, outgoing: Outgoing, result: str, wait: float, failed: bool) -> None:
        await self._record(result, lambda s: s.outbox.postpone(outgoing, wait, failed=failed))

    async def _finish(self, outgoing: Outgoing, result: str, sent: object = None) -> None:
        async def finish(stores: Stores) -> None:
            await stores.outbox.finish(outgoing)
            if isinstance(sent, TelegramForbiddenError):
                await stores.stop_writing_to(outgoing.telegram_chat_id)
            elif outgoing.turn_id and isinstance(sent, Message):
                await stores.turns.note_delivery(outgoing.turn_id, sent.chat.id, sent.message_id)

        await self._record(result, finish)

    async def _record(self, result: str, write: Callable[[Stores], Awaitable[None]]) -> None:
        """Keeps the lease until the database knows its fate, or it would go again."""
        metrics.SENDS.labels(result).inc()
        told = False
        while True:
            try:
                async with self._database.transaction() as stores:
                    return await write(stores)
            except LeaseLostError:
                raise
            except Exception:
                if not told:
                    log.exception("Can't record a send; holding it until the database is back")
                told = True
            await asyncio.sleep(_RECORD_AGAIN)

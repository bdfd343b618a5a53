"""Transcribes a voice message, so that from then on it is handled as if it had been typed."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from aiogram import BaseMiddleware, Bot
from aiogram.types import TelegramObject, Voice

from agent.protocols import ModelError
from agent.sharing import in_own_thread
from agent.speech import MOST_SECONDS, DamagedRecordingError, LongRecordingError, Transcriber
from bot.settings import Settings
from bot.telegram.downloads import DownloadError, download
from bot.telegram.messages import Received, normalise
from bot.telegram.outbound.responder import Responder
from bot.telegram.outbound.typing_status import typing
from bot.translation import gettext as _
from memory.database import Database

log = logging.getLogger(__name__)

QUIET_SECONDS = 5
"""Loading that is over by then isn't worth a notice."""
_MOST_BYTES = 20 * 2**20

T = TypeVar("T")


class _NoTranscriptError(Exception):
    """The message is for the sender."""


class Transcription(BaseMiddleware):
    """It runs in the sender's turn, and so takes their share of the bot. The audio isn't kept."""

    def __init__(self, database: Database, settings: Settings, transcriber: Transcriber) -> None:
        self._database = database
        self._settings = settings
        self._transcriber = transcriber
        self._loading: Future[None] | None = None
        self._computing = asyncio.Lock()

    async def __call__(
        self,
        handler: Callable[[TelegramObject, dict[str, Any]], Awaitable[Any]],
        event: TelegramObject,
        data: dict[str, Any],
    ) -> Any:
        received: Received = data["received"]
        message, bot, answer = received.message, data["bot"], data["answer"]
        if not (message and message.voice) or message.text:
            return await handler(event, data)
        try:
            async with typing(bot, answer):
                heard = await self._transcript(message.voice, bot, answer)
        except (_NoTranscriptError, DownloadError) as error:
            return await answer(str(error))
        text = f"{message.caption or ''}\n{heard}".strip()
        # Once it is in the inbox, a crash or an outage of the generator doesn't repeat this work.
        async with self._database.transaction() as stores:
            payload = await stores.inbox.add_transcript(data["incoming"], text)
        typed = normalise(payload, await bot.me(), bot)
        assert typed is not None
        return await handler(typed.update, data | {"received": typed})

    async def _transcript(self, voice: Voice, bot: Bot, answer: Responder) -> str:
        try:
            recording = await self._download(voice, bot)
            if pieces := await self._in_turn(partial(self._transcriber.split, recording)):
                await self._load(answer)
        except LongRecordingError:
            text = _("That's too long for me. I can listen to {minutes} minutes at a time.")
            raise _NoTranscriptError(text.format(minutes=MOST_SECONDS // 60)) from None
        except DamagedRecordingError:
            raise _NoTranscriptError(
                _("That recording is damaged, and I can't play it. Could you send it again?")
            ) from None
        parts = [await self._in_turn(partial(self._transcriber.transcribe, it)) for it in pieces]
        if not any(map(str.isalnum, "".join(parts))):
            raise _NoTranscriptError(
                _("I couldn't make that out. Could you say it again, or type it?")
            )
        return " ".join(part or "…" for part in parts)

    async def _download(self, voice: Voice, bot: Bot) -> bytes:
        if voice.duration <= MOST_SECONDS and (voice.file_size or 0) <= _MOST_BYTES:
            recording = await download(bot, self._settings, voice.file_id, _MOST_BYTES)
            if len(recording) <= _MOST_BYTES:
                return recording
        raise LongRecordingError

    async def _load(self, answer: Responder) -> None:
        """Waits for the model. If it can't be loaded, the next recording tries again."""
        self._loading = self._loading or in_own_thread(self._transcriber.load)
        loading = asyncio.wrap_future(self._loading)
        if not (await asyncio.wait([loading], timeout=QUIET_SECONDS))[0]:
            async with self._database.transaction() as stores:
                await replace(answer, stores=stores)(
                    _("I'm getting ready to listen. The first time, that can take a few minutes.")
                )
        try:
            await loading
        except ModelError as error:
            self._loading = None
            log.error("%s", error)
            raise _NoTranscriptError(
                _("I can't listen to voice messages right now. Could you type it?")
            ) from None

    async def _in_turn(self, step: Callable[[], T]) -> T:
        """Runs one step at a time over all recordings, first come first served.

        So a long recording doesn't hold up a short one, and typed messages keep half of the CPU.
        """
        async with self._computing:
            return await asyncio.wrap_future(in_own_thread(step))

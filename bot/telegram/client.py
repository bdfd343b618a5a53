"""The Bot API client."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiogram import Bot
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.exceptions import AiogramError, TelegramNotFound, TelegramUnauthorizedError
from aiogram.methods import Response
from aiogram.types import Message
from aiogram.utils.token import TokenValidationError

from bot.errors import OperatorError
from bot.settings import Settings, reveal

WRONG_TOKEN = "Telegram doesn't accept INCHARACTER_TOKEN. Copy the token from @BotFather again."
_KEPT = (Response[bool], Response[Message], Response[list[Any]])
"""aiogram asks for one of these classes at each call. Unless held, it is built anew each time."""


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Bot]:
    """A client whose token the server has accepted."""
    token = reveal(settings.token)
    if not token:
        raise OperatorError(
            "INCHARACTER_TOKEN isn't set. Get a token from @BotFather in Telegram, "
            "and put it in the environment or in .env."
        )
    api = settings.telegram_api
    try:
        server = TelegramAPIServer.from_base(str(api))
        bot = Bot(token, AiohttpSession(api=server, timeout=settings.telegram_seconds))
    except TokenValidationError:
        raise OperatorError(
            "INCHARACTER_TOKEN isn't a bot token, which is a number, a colon and some letters."
        ) from None
    async with bot.session:
        try:
            await bot.me()
        except (TelegramUnauthorizedError, TelegramNotFound):
            raise OperatorError(WRONG_TOKEN) from None
        except AiogramError as error:
            raise OperatorError(
                f"Can't reach the Telegram Bot API at {api.host}:{api.port} "
                f"({type(error).__name__}). Check the network and INCHARACTER_TELEGRAM_API."
            ) from None
        yield bot

"""Long polling that acknowledges an update only once it is in the inbox."""

import asyncio
import logging
from typing import Any

from aiogram import Bot
from aiogram.exceptions import (
    AiogramError,
    TelegramConflictError,
    TelegramRetryAfter,
    TelegramUnauthorizedError,
)
from aiogram.methods import TelegramMethod
from aiogram.utils.backoff import Backoff, BackoffConfig

from bot.errors import OperatorError
from bot.telegram.client import WRONG_TOKEN
from bot.telegram.intake import UPDATE_KINDS, accept
from memory.database import Database

log = logging.getLogger(__name__)

_LONG_POLL = 25
_PAUSE = 0.05
"""Keeps the loop from spinning against a server that doesn't hold a poll open."""


class GetRawUpdates(TelegramMethod[list[dict[str, Any]]]):
    """aiogram's own `GetUpdates` fails a whole batch for one update that it can't parse."""

    __returning__ = list[dict[str, Any]]
    __api_method__ = "getUpdates"

    offset: int | None
    timeout: int
    allowed_updates: list[str]


async def poll(bot: Bot, database: Database) -> None:
    """Runs until cancelled, or until the token is refused."""
    backoff = Backoff(BackoffConfig(min_delay=0.5, max_delay=15, factor=1.5, jitter=0.1))
    offset = None
    while True:
        try:
            offset = await _fetch(bot, database, offset)
            backoff.reset()
            continue
        except TelegramUnauthorizedError:
            raise OperatorError(WRONG_TOKEN) from None
        except TelegramRetryAfter as error:
            await asyncio.sleep(error.retry_after)
        except TelegramConflictError:
            log.error(
                "Telegram answers 409: another program polls with this token, or a webhook is set"
            )
        except AiogramError as error:
            log.warning("Can't get updates from Telegram (%s); trying again", type(error).__name__)
        except Exception:
            log.exception("Can't store updates, so Telegram keeps them for now")
        await backoff.asleep()


async def _fetch(bot: Bot, database: Database, offset: int | None) -> int | None:
    """Stores one batch, and gives the offset that acknowledges it.

    An offset is used for that alone. Kept for the long wait, it could hide ids that start again
    from a lower number.
    """
    timeout = _LONG_POLL if offset is None else 0
    request = GetRawUpdates(offset=offset, timeout=timeout, allowed_updates=UPDATE_KINDS)
    updates = await bot(request, request_timeout=timeout + 10)
    await accept(database, await bot.me(), updates)
    ids = [update["update_id"] for update in updates if isinstance(update.get("update_id"), int)]
    if not ids and offset is None:
        await asyncio.sleep(_PAUSE)
    return max(ids) + 1 if ids else None

"""The Telegram bot as a whole."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing

from aiogram import Bot

from agent.agent import Agent
from bot.recall import embed_first_lines
from bot.schedule import Schedule
from bot.settings import Settings
from bot.startup import load_models, open_memory
from bot.telegram.client import connect
from bot.telegram.dispatch import Dispatch
from bot.telegram.polling import poll
from bot.telegram.sending import Sender
from bot.turns import TurnService
from bot.upkeep import Upkeep
from bot.workers import inbox_worker, outbox_worker
from memory.database import Database
from memory.presence import Presence

log = logging.getLogger(__name__)

_COMMANDS_AT_ONCE = 8
_SENDS_AT_ONCE = 16
_TURN_GRACE = 6
_SEND_GRACE = 2
"""Seconds to finish when asked to stop; together, less than `docker stop` waits."""


async def serve(
    settings: Settings,
    load: Callable[[Settings], Agent] = load_models,
    stop: asyncio.Event | None = None,
) -> None:
    """Runs until `stop` is set or, without one, until a signal comes.

    What is quickest to check, and to get wrong, comes first.
    """
    async with connect(settings) as bot, open_memory(settings) as database:
        with closing(TurnService(database, load(settings), settings)) as turns:
            async with _working(bot, database, turns, settings) as loops:
                log.info("Serving as @%s", (await bot.me()).username)
                if not settings.admins:
                    log.warning("Nobody is an admin. Set INCHARACTER_ADMINS to your Telegram id")
                loops.append(asyncio.create_task(poll(bot, database)))
                loops.append(asyncio.create_task((stop or _set_by_signal()).wait()))
                ended, _ = await asyncio.wait(loops, return_when=asyncio.FIRST_COMPLETED)
                for task in ended:
                    task.result()


@asynccontextmanager
async def _working(
    bot: Bot, database: Database, turns: TurnService, settings: Settings
) -> AsyncIterator[list[asyncio.Task[object]]]:
    """Works the queues and the schedule. Yields the loops, which are cancelled on the way out."""
    upkeep = Upkeep(database, turns.agent.encoder, turns.agent.filter)
    schedule = Schedule(upkeep, settings.reindex_minutes)
    dispatch = Dispatch(bot, database, settings, turns=turns, schedule=schedule)
    presence = Presence(database)
    commands = inbox_worker(presence, dispatch.handle, _COMMANDS_AT_ONCE, quick=True)
    messages = inbox_worker(presence, dispatch.handle, settings.turns_at_once, quick=False)
    sender = outbox_worker(presence, Sender(bot, database).send, _SENDS_AT_ONCE)
    await embed_first_lines(database, turns.agent.encoder)
    schedule.start()
    loops: list[asyncio.Task[object]] = [
        asyncio.create_task(worker.run()) for worker in (commands, messages, sender)
    ]
    try:
        yield loops
    finally:
        schedule.stop()
        for task in loops:
            task.cancel()
        await asyncio.wait(loops)
        await asyncio.gather(commands.finish(_TURN_GRACE), messages.finish(_TURN_GRACE))
        await sender.finish(_SEND_GRACE, and_the_rest=True)
        await presence.close()


def _set_by_signal() -> asyncio.Event:
    event = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, event.set)
    return event

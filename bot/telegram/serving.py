"""Starts the parts of the Telegram bot, and stops them in order."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from aiogram import Bot

from agent.agent import Agent
from agent.concerns import Classifier
from agent.protocols import Encoder
from agent.speech import Transcriber
from bot.jobs.clock import keep_time
from bot.jobs.schedule import Schedule
from bot.jobs.upkeep import Upkeep
from bot.monitoring import metrics
from bot.monitoring.endpoints import Monitor
from bot.monitoring.listening import listening
from bot.settings import Settings
from bot.startup import classifier_for, load_models, open_memory, transcriber_for
from bot.telegram.client import connect
from bot.telegram.dispatch import Dispatch
from bot.telegram.handlers.first_admin import invite_claim
from bot.telegram.inbound.polling import Poller
from bot.telegram.inbound.webhook import Webhook
from bot.telegram.outbound.rate_limits import RateLimiter
from bot.telegram.outbound.sender import Sender
from bot.telegram.ownership import check_owner
from bot.telegram.workers import inbox_worker, outbox_worker
from bot.turn.recall import embed_first_lines
from bot.turn.service import TurnService
from memory.presence import Presence

log = logging.getLogger(__name__)

_COMMANDS_AT_ONCE = 8
_SENDS_AT_ONCE = 32
_TURN_GRACE = 6
_SEND_GRACE = 2
"""Seconds to finish when asked to stop; together, less than `docker stop` waits."""

Loops = list[asyncio.Task[object]]


async def serve(
    settings: Settings,
    load: Callable[[Settings], Agent] = load_models,
    stop: asyncio.Event | None = None,
    transcriber: Transcriber | None = None,
    classifier: Callable[[Settings, Encoder], Classifier | None] = classifier_for,
) -> None:
    """Runs until `stop` is set or, without one, until a signal comes.

    What is quickest to check, and to get wrong, comes first.
    """
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        bot = await enter(connect(settings))
        database = await enter(open_memory(settings))
        await check_owner(database, await bot.me())
        agent = load(settings)
        turns = TurnService(database, agent, settings, classifier(settings, agent.encoder))
        await embed_first_lines(database, turns.agent.encoder)
        presence = Presence(database)
        stack.push_async_callback(presence.close)
        await presence.renew()
        metrics.LEADER.set_function(lambda: presence.leads)

        transcriber = transcriber or transcriber_for(settings)
        stop = stop or _set_by_signal()
        loops = await enter(_working(bot, presence, turns, transcriber, settings))
        poller, webhook = Poller(bot, presence, settings), Webhook(bot, database, settings)
        if settings.webhook_url:
            await enter(listening(webhook.app, settings.webhook_listen))
        await webhook.register()
        if not settings.webhook_url:
            loops.append(asyncio.create_task(poller.run()))
        if settings.monitor_listen:
            monitor = Monitor(database, lambda: _troubles(poller, turns, settings))
            await enter(listening(monitor.app, settings.monitor_listen))

        log.info("Serving as @%s", (await bot.me()).username)
        await invite_claim(database, settings, (await bot.me()).username)
        loops.append(asyncio.create_task(stop.wait()))
        ended, _ = await asyncio.wait(loops, return_when=asyncio.FIRST_COMPLETED)
        for task in ended:
            task.result()


@asynccontextmanager
async def _working(
    bot: Bot,
    presence: Presence,
    turns: TurnService,
    transcriber: Transcriber | None,
    settings: Settings,
) -> AsyncIterator[Loops]:
    """Works the queues and the schedule. Yields the loops, which are cancelled on the way out."""
    database = presence.database
    upkeep = Upkeep(database, turns.agent.encoder, turns.agent.filter, settings.retention_days)
    schedule = Schedule(upkeep, settings.reindex_minutes, lambda: presence.leads)
    dispatch = Dispatch(bot, database, settings, turns, transcriber, schedule=schedule)
    commands = inbox_worker(presence, dispatch.handle, _COMMANDS_AT_ONCE, quick=True)
    messages = inbox_worker(presence, dispatch.handle, settings.turns_at_once, quick=False)
    limiter = RateLimiter(settings.sends_per_second)
    sender = outbox_worker(
        presence, Sender(bot, database, limiter).send, _SENDS_AT_ONCE, limiter.throttled
    )
    schedule.start()
    loops: Loops = [asyncio.create_task(worker.run()) for worker in (commands, messages)]
    loops.append(asyncio.create_task(keep_time(presence)))
    sending: Loops = [asyncio.create_task(sender.run())]
    menus = asyncio.create_task(dispatch.menus.publish(database, settings))
    try:
        yield loops
    finally:
        await _cancel([menus])
        schedule.stop()
        await _cancel(loops)
        await asyncio.gather(commands.finish(_TURN_GRACE), messages.finish(_TURN_GRACE))
        await _cancel(sending)
        await sender.finish(_SEND_GRACE, drain=True)


def _troubles(poller: Poller, turns: TurnService, settings: Settings) -> list[str]:
    found = [poller.trouble] if poller.trouble else []
    if turns.threads.hung >= settings.turns_at_once:
        found.append(f"{turns.threads.hung} turns hang. Restart this process.")
    return found


async def _cancel(loops: Loops) -> None:
    for task in loops:
        task.cancel()
    await asyncio.wait(loops)


def _set_by_signal() -> asyncio.Event:
    event = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, event.set)
    return event

"""Hands the reminders and check-ins that fall due to the inbox."""

import asyncio
import logging
from datetime import timedelta

from memory.presence import Presence

log = logging.getLogger(__name__)

TICK_SECONDS = 1.0
PATIENCE = timedelta(seconds=90)
"""How long a reminder waits for the turns before it and for the generator, at most."""


async def keep_time(presence: Presence) -> None:
    """Runs until it is cancelled. Every worker does, but only the one that leads looks."""
    failing = False
    while True:
        await asyncio.sleep(TICK_SECONDS)
        if not presence.leads:
            continue
        try:
            async with presence.database.transaction() as stores:
                await stores.reminders.queue_due(PATIENCE)
                await stores.check_ins.queue_due()
        except Exception:
            if not failing:
                log.exception("Can't look for reminders that are due; trying again")
            failing = True
        else:
            failing = False

"""Keeps messages waiting, in order, while the generator's server can't answer."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime

from aiogram.types import User

from agent.concerns import Concern
from bot.telegram.messages import normalise
from bot.telegram.outbound.responder import Responder
from bot.translation import gettext as _
from bot.turn.safeguards import Safeguards
from memory.stores import Stores
from memory.tables.queues import Incoming

QUIET_SECONDS = 3
"""An outage that is over by then isn't worth a notice."""
LONGEST_SECONDS = 24 * 3600
_LONGEST_PAUSE = 5
_PAUSE_FOR_EACH = 0.5
"""Seconds for each conversation that waits, so that the server is tried twice a second at most."""


def has_waited_enough(incoming: Incoming) -> bool:
    return incoming.delayed and _age(incoming) > LONGEST_SECONDS


async def wait_out(
    stores: Stores, incoming: Incoming, answer: Responder, me: User, safeguards: Safeguards
) -> None:
    """Postpones a message without counting a failure, and tells its sender once."""
    age, waiting = _age(incoming), await stores.inbox.delayed_conversations()
    pause = max(min(age / 2, _LONGEST_PAUSE), _PAUSE_FOR_EACH * max(waiting, 1))
    await stores.inbox.postpone(incoming, pause, failed=False)
    if age < QUIET_SECONDS and not incoming.delayed:
        return
    if not incoming.delayed:
        await answer(
            _(
                "The model that writes my replies isn't answering right now. I've kept your "
                "message, and I'll reply as soon as it's back."
            )
        )
    behind = [row for row in await stores.inbox.delay(incoming) if row.id != incoming.id]
    for row in await asyncio.to_thread(_urgent, behind, me, safeguards):
        await stores.inbox.expedite(row)


def _urgent(rows: Sequence[Incoming], me: User, safeguards: Safeguards) -> list[Incoming]:
    """Finds messages about self-harm. Their answer needs no generator, and mustn't wait for it."""
    return [
        row
        for row in rows
        if (received := normalise(row.payload, me))
        and received.message
        and safeguards.concern(received.text) in (Concern.SELF_HARM, Concern.SOMEONE_ELSE)
    ]


def _age(incoming: Incoming) -> float:
    return (datetime.now(UTC) - incoming.created_at).total_seconds()

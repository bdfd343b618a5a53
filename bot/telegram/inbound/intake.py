"""Stores Telegram's updates as rows of the inbox, however they arrive."""

import asyncio
import logging
from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256
from typing import Any

from aiogram.types import User
from sqlalchemy import func

from bot.monitoring import metrics
from bot.settings import Settings
from bot.telegram.inbound.overheard import is_for_bot, may_be_for_bot
from bot.telegram.inbound.overload import Arrival, admit
from bot.telegram.messages import Received, normalise
from bot.telegram.ui.buttons import Retry
from bot.telegram.withdrawals import withdrawal_in
from memory.database import Database
from memory.tables.queues import Incoming, IncomingKind

log = logging.getLogger(__name__)

UPDATE_KINDS = ["message", "edited_message", "callback_query", "message_reaction", "my_chat_member"]
IN_TURN_ORDER = frozenset({"retry", "undo", "reset", "persona"})
"""Commands that act on the turns before them, and so wait for those. The rest go ahead."""
_AFTER_NOTES = frozenset({"facts", "memory", "mydata", "why"})
"""Commands that show what a turn has stored, and so wait if its reply has gone ahead of that."""
_ALBUM_WAIT = timedelta(seconds=1.5)
"""Telegram delivers an album's items as separate updates, within moments of each other."""


async def accept(database: Database, me: User, updates: Sequence[Any], settings: Settings) -> None:
    """Stores the updates that are meant for the bot. Once it returns, all can be acknowledged."""
    candidates, moves, closed = [], [], []
    for raw in updates:
        await asyncio.sleep(0)  # A batch holds up to a hundred.
        try:
            if move := _move(raw):
                moves.append(move)
            elif chat_id := _closed(raw):
                closed.append(chat_id)
            elif (received := normalise(raw, me)) and may_be_for_bot(received):
                candidates.append((received, _arrival(received, me)))
        except Exception:  # Whatever is wrong with one update must not hold up the rest.
            log.warning("Skipped an update that can't be read")
            metrics.UPDATES.labels("unreadable").inc()
    if candidates or moves or closed:
        async with database.transaction() as stores:
            for chat_id in closed:
                await stores.stop_writing_to(chat_id)
            arrivals = [it for received, it in candidates if await is_for_bot(stores, received)]
            for received, (_, row) in candidates:
                if received.command in _AFTER_NOTES and await stores.inbox.has_notes_due(row):
                    row.quick = False
            await admit(stores, arrivals, settings.queue_limit)
            for old_id, new_id in moves:
                await stores.groups.move(old_id, new_id)


def _move(raw: dict[str, Any]) -> tuple[int, int] | None:
    """Returns a group's old and new id, if this is a notice that it has become a supergroup."""
    match raw.get("message"):
        case {"chat": {"id": int(old_id)}, "migrate_to_chat_id": int(new_id)} | {
            "chat": {"id": int(new_id)},
            "migrate_from_chat_id": int(old_id),
        } if old_id != new_id:
            _check_ids(old_id, new_id)
            return old_id, new_id
    return None


def _closed(raw: dict[str, Any]) -> int | None:
    """Returns a chat's id, if this is a notice that it has blocked or removed the bot."""
    match raw.get("my_chat_member"):
        case {"chat": {"id": int(chat_id)}, "new_chat_member": {"status": "kicked" | "left"}}:
            _check_ids(chat_id)
            return chat_id
    return None


def _arrival(received: Received, me: User) -> Arrival:
    _check_ids(received.chat_id, received.topic_id, received.person_id or 0)
    if press := received.update.callback_query:
        event, quick = press.id, not received.button.startswith(f"{Retry.__prefix__}:")
    elif reaction := received.update.message_reaction:
        _check_ids(reaction.message_id)
        event, quick = f"{reaction.message_id} {reaction.date}", True
    else:
        assert received.message is not None
        event = str(received.message.message_id)
        quick = bool(received.command) and received.command not in IN_TURN_ORDER
    # An id alone won't do: Telegram starts them afresh after an idle week.
    identity = f"{me.id} {received.update.update_id} {received.chat_id} {event}"
    row = Incoming(
        kind=withdrawal_in(received) or IncomingKind.UPDATE,
        telegram_chat_id=received.chat_id,
        topic_id=received.topic_id,
        person_id=received.person_id,
        quick=quick,
        payload=received.payload,
    )
    if received.album:
        row.due_at = func.now() + _ALBUM_WAIT  # type: ignore[assignment]
    return sha256(identity.encode()).hexdigest()[:32], row


def _check_ids(*numbers: int) -> None:
    """Raises for an id that Postgres would refuse, along with its whole batch."""
    if any(abs(number) >= 2**63 for number in numbers):
        raise OverflowError

"""Deleting what is older than the operator wants kept."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, exists
from sqlmodel import col, delete, func, select

from memory.stores.scrubs import Scrubs
from memory.stores.store import Store
from memory.stores.tombstones import Tombstones
from memory.tables.chats import Chat, Disclosure, StoredConversation, StoredTurn
from memory.tables.facts import FactKind, StoredFact
from memory.tables.queues import UnansweredMessage
from memory.tables.studies import Invitation, Study

_SCRUB_DELAY = timedelta(days=1)
"""Something expires at every run, and rewriting the files that often would be wasteful."""


class Retention(Store):
    async def expire(self, age: timedelta, limit: int) -> int:
        """Deletes up to `limit` rows, and says how many.

        Old turns and long-retired facts go, and then what a person told a conversation in which
        they have no turn left. A study's participant codes go with its last turns. Canon and the
        persona's own story stay.
        """
        cutoff = func.now() - age
        await self._session.exec(
            delete(UnansweredMessage).where(col(UnansweredMessage.created_at) < cutoff)
        )
        await self._session.exec(delete(Disclosure).where(col(Disclosure.last_talk) < cutoff))
        long_over = select(Study.id).where(col(Study.ended_at) < cutoff)
        await self._session.exec(delete(Invitation).where(col(Invitation.study_id).in_(long_over)))
        still_talks = exists().where(
            col(StoredTurn.conversation_id) == StoredFact.conversation_id,
            col(StoredTurn.speaker_id) == StoredFact.speaker_id,
        )
        told = (col(StoredFact.kind) == FactKind.USER) & (col(StoredFact.created_at) < cutoff)
        may_go = col(StoredFact.displaced_by_id).is_(None) | col(StoredFact.persona_id).is_(None)
        retired = (col(StoredFact.retired_at) < cutoff) & may_go
        count = (
            await self._delete(StoredTurn, col(StoredTurn.created_at) < cutoff, limit)
            or await self._delete(StoredFact, retired, limit)
            or await self._delete(StoredFact, told & ~still_talks, limit)
        )
        if count:
            await Scrubs(self._session).request_within(_SCRUB_DELAY)
        return count

    async def _delete(
        self, table: type[StoredTurn | StoredFact], rows: ColumnElement[bool], limit: int
    ) -> int:
        some = select(table.id).where(rows).limit(limit).correlate(None)
        deleting = delete(table).where(col(table.id).in_(some))
        async with self._many_rows():
            done = await self._session.exec(
                deleting.returning(col(table.speaker_id), col(table.conversation_id)),
                execution_options={"synchronize_session": False},
            )
        deleted = done.all()
        if table is StoredTurn:
            await self._hide_names(deleted)
        return len(deleted)

    async def _hide_names(self, spoken: Sequence[Any]) -> None:
        """Keeps names masked in exports, which find a group's members by their turns."""
        in_groups = select(StoredConversation.id).join(Chat).where(col(Chat.owner_id).is_(None))
        among = col(StoredConversation.id).in_({conversation_id for _, conversation_id in spoken})
        groups = set(await self._session.exec(in_groups.where(among)))
        for speaker_id, conversation_id in set(spoken):
            if speaker_id and conversation_id in groups:
                await Tombstones(self._session).hide_name(speaker_id, [conversation_id])

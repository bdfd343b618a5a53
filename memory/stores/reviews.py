"""What waits for an admin's word: improvised facts, and new facts that contradict canon."""

from collections.abc import Sequence

from sqlmodel import col, delete, func, select, update
from sqlmodel.sql.expression import Select, SelectOfScalar

from memory.stores.facts import ACTIVE
from memory.stores.store import Store
from memory.tables.chats import Chat, StoredConversation, StoredTurn, Withdrawal, trace_field
from memory.tables.facts import FactKind, Proposal, Retirement, StoredFact
from memory.tables.personas import Persona

REVIEWABLE = (
    trace_field("reviewable").as_boolean()
    & ~col(StoredTurn.forgotten)
    & col(StoredTurn.withdrawn).is_distinct_from(Withdrawal.UNDONE)
    & col(StoredTurn.withdrawn).is_distinct_from(Withdrawal.EDITED)
)
"""Matches the turns that admins may read: not those whose words the speaker has taken back."""
_UNSEEN = col(StoredFact.reviewed_at).is_(None)


class Reviews(Store):
    """Given a group as `within`, a method sees only the facts that were improvised there."""

    async def count(self, within: Chat | None) -> int:
        query = select(func.count()).where(StoredFact.kind == FactKind.IMPROVISED, ACTIVE, _UNSEEN)
        if within:
            its_own = select(StoredConversation.id).filter_by(chat_id=within.id)
            query = query.where(col(StoredFact.conversation_id).in_(its_own))
        return (await self._session.exec(query)).one()

    async def unseen(
        self, within: Chat | None, offset: int, limit: int
    ) -> Sequence[tuple[StoredFact, Persona]]:
        """Returns the facts that no admin has reviewed, newest first."""
        query = _improvised(within).where(_UNSEEN).order_by(col(StoredFact.id).desc())
        return (await self._session.exec(query.offset(offset).limit(limit))).all()

    async def improvised(
        self, fact_id: int, within: Chat | None
    ) -> tuple[StoredFact, Persona] | None:
        query = _improvised(within).where(StoredFact.id == fact_id)
        return (await self._session.exec(query)).first()

    async def exchange_behind(self, fact: StoredFact) -> StoredTurn | None:
        """Returns the turn in which a fact was made up, if admins may read it."""
        query = select(StoredTurn).where(StoredTurn.id == fact.turn_id, REVIEWABLE)
        return (await self._session.exec(query)).first()

    async def let_stand(self, fact_id: int) -> None:
        await self._session.exec(
            update(StoredFact).where(col(StoredFact.id) == fact_id).values(reviewed_at=func.now())
        )

    async def propose(self, proposal: Proposal) -> Proposal:
        """Takes the place of an earlier proposal of the same fact."""
        await self._session.exec(
            delete(Proposal).filter_by(
                persona_id=proposal.persona_id, key=proposal.key, text=proposal.text
            )
        )
        return await self._insert(proposal)

    async def proposals(self, within: Chat | None) -> Sequence[Proposal]:
        return (await self._session.exec(_open(within).order_by(col(Proposal.id)))).all()

    async def lock_proposal(self, proposal_id: int, within: Chat | None) -> Proposal | None:
        """Returns an open proposal, locked so that only one admin's decision counts."""
        query = _open(within).where(Proposal.id == proposal_id).with_for_update(of=Proposal)
        return (await self._session.exec(query)).first()

    async def close(self, proposal: Proposal) -> None:
        await self._session.delete(proposal)


def _improvised(within: Chat | None, *, promoted_too: bool = False) -> Select[StoredFact, Persona]:
    promoted = col(StoredFact.retirement) == Retirement.PROMOTED
    query = (
        select(StoredFact, Persona)
        .join(StoredConversation, col(StoredConversation.id) == StoredFact.conversation_id)
        .join(Persona, col(Persona.id) == StoredConversation.persona_id)
        .where(StoredFact.kind == FactKind.IMPROVISED)
        .where(ACTIVE | promoted if promoted_too else ACTIVE)
    )
    return query.where(StoredConversation.chat_id == within.id) if within else query


def _open(within: Chat | None) -> SelectOfScalar[Proposal]:
    """Selects the open proposals. A promotion lapses when its fact is taken back or dropped.

    It may have several lines, so one that goes into canon leaves the others open.
    """
    source = col(Proposal.source_id)
    standing = _improvised(within, promoted_too=True).with_only_columns(col(StoredFact.id))
    return select(Proposal).where(source.is_(None) | source.in_(standing))

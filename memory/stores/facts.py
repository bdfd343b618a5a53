"""A fact's life: added, retired with a reason, and sometimes restored."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ARRAY, BigInteger, ColumnElement, and_, any_, exists, literal, union
from sqlalchemy.orm import aliased, defer
from sqlmodel import col, func, select, update

from memory.stores.store import Store
from memory.tables.chats import StoredConversation, StoredTurn, Withdrawal
from memory.tables.facts import FactKind, Retirement, StoredFact
from memory.tables.personas import Persona

ACTIVE = col(StoredFact.retired_at).is_(None)
PAST = and_(
    col(StoredFact.kind) == FactKind.USER,
    col(StoredFact.retirement) == Retirement.REPLACED,
    ~exists().where(
        col(StoredTurn.id) == StoredFact.turn_id, col(StoredTurn.withdrawn).is_not(None)
    ),
)
"""Tests for a user's fact that a newer one has ended, and whose turn still stands."""
_EMBEDDING: Any = StoredFact.embedding
WITHOUT_VECTOR = defer(_EMBEDDING)
"""An option for a query of facts, which leaves their largest column unread."""


class Facts(Store):
    async def learn(
        self, fact: StoredFact, turn: StoredTurn, replaces: Collection[int] = ()
    ) -> None:
        """Stores a fact from `turn`, and retires in its name the facts that it replaces."""
        fact.conversation_id, fact.speaker_id = turn.conversation_id, turn.speaker_id
        fact.turn_id, fact.said_at = turn.id, turn.sent_at
        if replaces:
            await self._retire(_among(replaces), Retirement.REPLACED, turn.id)
        await self._insert(fact)

    async def note(
        self,
        conversation_id: int,
        speaker_id: int,
        text: str,
        at: datetime,
        replaces: Collection[int] = (),
    ) -> StoredFact:
        """Stores a fact that a person has written about themselves. The next turn embeds it."""
        fact = StoredFact(kind=FactKind.USER, text=text, said_at=at)
        fact.conversation_id, fact.speaker_id = conversation_id, speaker_id
        await self._insert(fact)
        await self.displace(replaces, fact.id)
        return fact

    async def displace(self, fact_ids: Collection[int], note_id: int) -> None:
        """Ends facts in the name of one that was written with a command."""
        await self._session.exec(
            update(StoredFact).where(_among(fact_ids), ACTIVE).values(displaced_by_id=note_id)
        )
        await self.retire(fact_ids, Retirement.REPLACED)

    async def notes_since(self, turn: StoredTurn) -> set[int]:
        """Returns the facts that were written with a command after a retried turn's first try."""
        tries = select(func.min(StoredTurn.created_at)).filter_by(
            conversation_id=turn.conversation_id,
            speaker_id=turn.speaker_id,
            position=turn.position,
            sent_at=turn.sent_at,
            message=turn.message,
            withdrawn=Withdrawal.RETRIED,
        )
        query = select(StoredFact.id).filter_by(kind=FactKind.USER, turn_id=None)
        query = query.where(visible(turn.conversation_id, turn.speaker_id), ACTIVE)
        return set(
            await self._session.exec(query.where(StoredFact.created_at > tries.scalar_subquery()))
        )

    async def last_note(self, conversation_id: int, speaker_id: int | None) -> StoredFact | None:
        """Returns the speaker's latest fact that has no turn, even if it is retired."""
        query = select(StoredFact).options(WITHOUT_VECTOR).filter_by(kind=FactKind.USER)
        query = query.filter_by(
            conversation_id=conversation_id, speaker_id=speaker_id, turn_id=None
        )
        return (
            await self._session.exec(query.order_by(col(StoredFact.id).desc()).limit(1))
        ).first()

    async def of_conversation(
        self, conversation_id: int, speaker_id: int | None
    ) -> Sequence[StoredFact]:
        """Returns what the persona has made up here, and what this speaker has told it."""
        query = select(StoredFact).where(visible(conversation_id, speaker_id), ACTIVE)
        query = query.options(WITHOUT_VECTOR).order_by(col(StoredFact.id))
        return (await self._session.exec(query)).all()

    async def past(self, conversation_id: int, speaker_id: int | None) -> Sequence[StoredFact]:
        """Returns what this speaker has told the persona, and later said to be over."""
        query = select(StoredFact).where(visible(conversation_id, speaker_id), PAST)
        query = query.options(WITHOUT_VECTOR).order_by(col(StoredFact.id))
        return (await self._session.exec(query)).all()

    async def retire(
        self, fact_ids: Collection[int], reason: Retirement, by_turn_id: int | None = None
    ) -> None:
        await self._retire(_among(fact_ids), reason, by_turn_id)

    async def remove(self, fact: StoredFact) -> None:
        """Retires a fact as never true, so that it isn't kept as the past either."""
        await self._retire(col(StoredFact.id) == fact.id, Retirement.REMOVED, past_too=True)

    async def restore(self, fact_ids: Collection[int]) -> None:
        """Makes past facts hold again."""
        await self._restore(_among(fact_ids) & PAST)

    async def take_back(self, turn: StoredTurn) -> None:
        """Retires the facts that a turn added, and restores those that it retired.

        If a note has since ended one of its facts, the note ends what that one had replaced.
        """
        await self._retire(col(StoredFact.turn_id) == turn.id, Retirement.TAKEN_BACK)
        await self._restore(col(StoredFact.retired_by_turn_id) == turn.id)
        notes = await self._displacing(turn) if turn.trace.added else {}
        for added in turn.trace.added:
            if note_id := notes.get(added.text):
                await self.displace([old.id for old in added.replaces if old.id], note_id)
        for fact in () if turn.trace.erased else turn.trace.restored:
            ender = select(StoredTurn.id).where(StoredTurn.id == fact.ended_by).scalar_subquery()
            await self._retire(col(StoredFact.id) == fact.id, Retirement.REPLACED, ender)

    async def reset(self, conversation_id: int, speaker_id: int | None, *, shared: bool) -> None:
        """Retires a speaker's facts, and the improvised ones unless the chat is `shared`."""
        rows = visible(conversation_id, speaker_id)
        if shared:
            rows &= col(StoredFact.kind) == FactKind.USER
        await self._retire(rows, Retirement.RESET, past_too=True)

    async def unchecked(self, after_id: int, limit: int) -> Sequence[tuple[StoredFact, Persona]]:
        """Returns conversations' facts that are new, or were improvised under an earlier canon."""
        kind, version = col(StoredFact.kind), col(StoredFact.checked_version)
        after = col(StoredFact.id) > after_id
        facts = (
            select(StoredFact, Persona)
            .join(StoredConversation, col(StoredConversation.id) == StoredFact.conversation_id)
            .join(Persona, col(Persona.id) == StoredConversation.persona_id)
            .order_by(col(StoredFact.id))
            .limit(limit)
        )
        # Each of the two is found in an index of its own, so that no other fact is read.
        later = facts.with_only_columns(col(StoredFact.id)).where(ACTIVE, after)
        new = later.where(kind != FactKind.CANON, version == 0)
        outdated = later.where(kind == FactKind.IMPROVISED, version < Persona.version)
        found = await (await self._session.connection()).scalars(union(new, outdated))
        return (await self._session.exec(facts.where(_among(found.all())))).all()

    async def mark_checked(self, fact_id: int, version: int) -> None:
        await self._session.exec(
            update(StoredFact).where(col(StoredFact.id) == fact_id).values(checked_version=version)
        )

    async def _displacing(self, turn: StoredTurn) -> dict[str, int]:
        """Returns, by the text of a turn's fact, the standing note that has ended it."""
        note = aliased(StoredFact)
        query = select(StoredFact.text, note.id).where(StoredFact.turn_id == turn.id)
        query = query.join(note, col(StoredFact.displaced_by_id) == note.id)
        rows = await self._session.exec(query.where(col(note.retired_at).is_(None)))
        return dict(rows.all())

    async def _restore(self, rows: ColumnElement[bool]) -> None:
        await self._session.exec(
            update(StoredFact)
            .where(rows)
            .values(retired_at=None, retirement=None, retired_by_turn_id=None)
            .execution_options(synchronize_session=False)
        )

    async def _retire(
        self,
        rows: ColumnElement[bool],
        reason: Retirement,
        by_turn_id: int | ColumnElement[int] | None = None,
        *,
        past_too: bool = False,
    ) -> None:
        await self._session.exec(
            update(StoredFact)
            .where(rows, ACTIVE | PAST if past_too else ACTIVE)
            .values(retired_at=func.now(), retirement=reason, retired_by_turn_id=by_turn_id)
            .execution_options(synchronize_session=False)
        )


def visible(
    conversation_id: int | ColumnElement[int], speaker_id: int | ColumnElement[int] | None
) -> ColumnElement[bool]:
    """Tests whether a fact is one of a conversation's that this speaker's turn may see."""
    return (col(StoredFact.conversation_id) == conversation_id) & (
        (col(StoredFact.kind) == FactKind.IMPROVISED) | (col(StoredFact.speaker_id) == speaker_id)
    )


def _among(fact_ids: Collection[int]) -> ColumnElement[bool]:
    """Tests for any of the ids. They go as one array, as a statement's parameters are limited."""
    return col(StoredFact.id) == any_(literal(list(fact_ids), ARRAY(BigInteger)))

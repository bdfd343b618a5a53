"""What research may read: consenting people's turns."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import aliased
from sqlmodel import col, func, select

from memory.sheet import Sheet
from memory.stores.options import Options
from memory.stores.store import Store
from memory.stores.studies import in_study, of_study
from memory.tables.chats import (
    OPERATOR,
    Chat,
    Person,
    StoredConversation,
    StoredTurn,
    Withdrawal,
)
from memory.tables.erasure import Source
from memory.tables.personas import Option, Snapshot
from memory.tables.studies import ConversationRating, Invitation, Study
from memory.trace import Trace

KEY_OPTION = "pseudonym key"
_TAKEN_BACK = (Withdrawal.UNDONE, Withdrawal.EDITED)
_LATER = aliased(StoredTurn)


@dataclass(frozen=True)
class Selection:
    """Which turns are wanted. An empty filter lets all through."""

    since: datetime | None = None
    before: datetime | None = None
    persona_ids: Collection[int] = ()
    modes: Collection[str] = ()
    systems: Collection[str] = ()
    ratings: Collection[int] = ()
    """1, -1, and 0 for none."""
    study_id: int | None = None


@dataclass(frozen=True)
class LoggedTurn:
    """A consenting person's turn, with names and ids still in it."""

    id: int
    conversation_id: int
    speaker_id: int
    position: int
    message: str
    reply: str
    quoted_turn_id: int | None
    persona_id: int
    persona_version: int
    route: str
    mode: str
    system: str
    ms: int
    trace: Trace
    rating: int | None
    withdrawn: Withdrawal | None
    sent_at: datetime
    chat_id: int
    in_group: bool
    selected: bool
    quotes_a_consenting_turn: bool
    forwarded: bool
    forgotten: bool
    """Whether it, or a later try at its message, tells of something deleted or asks for that."""
    study: str | None
    participant: str | None
    """The speaker's code in that study."""
    sensible: int | None
    specific: int | None
    consistent: int | None


@dataclass(frozen=True)
class LeftOut:
    """What an export of some selection doesn't hold."""

    unconsented_conversations: int
    filtered_conversations: int
    unconsented_turns: int
    """In groups where others consent."""
    taken_back_turns: int


class Research(Store):
    async def pseudonym_key(self) -> bytes:
        """Made on first use, and kept in the database so that a backup holds it."""
        fresh = insert(Option).values(name=KEY_OPTION, value=secrets.token_hex(32))
        await self._session.exec(fresh.on_conflict_do_nothing())
        return bytes.fromhex(await Options(self._session).get(KEY_OPTION))

    async def freeze(self) -> None:
        """Called first, makes a transaction see one moment: a turn never without its speaker."""
        await self._session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
        # A scrub swaps the tables, so that moment mustn't be before one and the reading after it.
        await (await self._session.connection()).exec_driver_sql("LOCK turn IN ACCESS SHARE MODE")

    async def turns(
        self, selection: Selection, after: LoggedTurn | None, limit: int
    ) -> list[LoggedTurn]:
        """Returns the next turns of people who consent, by conversation and then in order.

        Those that aren't `selected` come too, if their conversation has one that is, since earlier
        turns tell whose a fact or a word is.
        """
        quoted = aliased(StoredTurn)
        open_quote = sa.exists().where(
            col(quoted.id) == StoredTurn.quoted_turn_id,
            _consents(quoted),
            col(quoted.withdrawn).is_(None) | (col(quoted.withdrawn) == Withdrawal.RESET),
        )
        selected = _selected(selection)
        derived = {
            "chat_id": col(Chat.id),
            "in_group": col(Chat.owner_id).is_(None),
            "selected": selected,
            "quotes_a_consenting_turn": _only_if(
                col(StoredTurn.quoted_turn_id).is_not(None), open_quote
            ),
            "forgotten": sa.or_(
                col(StoredTurn.forgotten), _tried_again(col(_LATER.forgotten).is_(True))
            ),
            "study": _of_its_study(Study.name),
            "participant": _of_its_study(Invitation.code),
            "sensible": col(ConversationRating.sensible),
            "specific": col(ConversationRating.specific),
            "consistent": col(ConversationRating.consistent),
        }
        names = [field.name for field in fields(LoggedTurn)]
        order = col(StoredTurn.conversation_id), col(StoredTurn.id)
        start = (after.conversation_id, after.id) if after else (0, 0)
        query = (
            sa.select(*(derived[n] if n in derived else getattr(StoredTurn, n) for n in names))
            .join_from(StoredTurn, StoredConversation)
            .join(Chat)
            .outerjoin(ConversationRating, col(ConversationRating.turn_id) == StoredTurn.id)
            .where(sa.tuple_(*order) > start, col(StoredConversation.id) >= start[0])
            .where(_consents(StoredTurn), ~_taken_back(), _has_selected(selection))
        )
        return [LoggedTurn(*row) for row in await self._rows(query.order_by(*order).limit(limit))]

    async def left_out(self, selection: Selection) -> LeftOut:
        turns = sa.select(
            col(StoredTurn.conversation_id),
            _consents(StoredTurn).label("consents"),
            _selected(selection).label("selected"),
            _taken_back().label("taken_back"),
        ).subquery()
        _, consents, selected, taken_back = turns.c
        each = sa.select(
            func.bool_or(consents).label("consents"),
            func.bool_or(consents & selected).label("selected"),
            func.count().filter(selected & ~consents).label("unconsented"),
            func.count().filter(selected & consents & taken_back).label("taken_back"),
        )
        found = each.group_by(turns.c.conversation_id).subquery().c
        [totals] = await self._rows(
            sa.select(
                func.count().filter(~found.consents),
                func.count().filter(found.consents & ~found.selected),
                func.sum(found.unconsented).filter(found.selected),
                func.sum(found.taken_back),
            )
        )
        return LeftOut(*(int(total or 0) for total in totals))

    async def speakers(self, chat_ids: Collection[int]) -> Sequence[tuple[int, Person]]:
        """Returns whose names these chats may hold, whether those people consent or not.

        They are those who have had a turn there, and the sources of its personas' promoted canon.
        """
        in_chats = col(StoredConversation.chat_id).in_(chat_ids)
        spoke = sa.union(
            select(StoredConversation.chat_id, StoredTurn.speaker_id)
            .join(StoredTurn)
            .where(in_chats),
            select(StoredConversation.chat_id, Source.person_id).where(
                in_chats, Source.persona_id == StoredConversation.persona_id
            ),
        ).subquery()
        query = select(spoke.c.chat_id, Person).where(Person.id == spoke.c.speaker_id)
        return (await self._session.exec(query)).all()

    async def sheet(self, persona_id: int, version: int) -> Sheet:
        snapshot = await self._session.get_one(Snapshot, (persona_id, version))
        return Sheet.from_json(snapshot.sheet)

    async def _rows(self, query: sa.Executable) -> Sequence[Any]:
        """Plain rows, which cost far less than the ORM's objects."""
        return (await (await self._session.connection()).execute(query)).all()


def _consents(turn: type[StoredTurn]) -> sa.ColumnElement[bool]:
    """An anonymous sender can't. The operator's turns are their own to export."""
    consenting = col(Person.consented_at).is_not(None) | (col(Person.id) == OPERATOR)
    return sa.exists().where(col(Person.id) == turn.speaker_id, consenting).correlate(turn)


def _of_its_study(column: Any) -> Any:
    """Selects a column of the study that a turn belongs to, or of its speaker's invitation."""
    return select(column).where(in_study(StoredTurn)).correlate(StoredTurn).scalar_subquery()


def _taken_back() -> sa.ColumnElement[bool]:
    """Undone or edited, or an earlier try at answering a message that was."""
    retried = _tried_again(col(_LATER.withdrawn).in_(_TAKEN_BACK))
    return sa.case((col(StoredTurn.withdrawn).in_(_TAKEN_BACK), True), else_=retried)


def _tried_again(later_is: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
    """Tests whether a turn was retried, and a `_LATER` one with its message passes a test."""
    same_message = sa.exists().where(
        col(_LATER.conversation_id) == StoredTurn.conversation_id,
        col(_LATER.id) > StoredTurn.id,
        col(_LATER.speaker_id) == StoredTurn.speaker_id,
        col(_LATER.message) == StoredTurn.message,
        later_is,
    )
    return _only_if(col(StoredTurn.withdrawn) == Withdrawal.RETRIED, same_message)


def _only_if(
    condition: sa.ColumnElement[bool], costly: sa.ColumnElement[bool]
) -> sa.ColumnElement[bool]:
    """AND, in an order that the planner may not change."""
    return sa.case((condition, costly), else_=False)


def _has_selected(selection: Selection) -> sa.ColumnElement[bool]:
    """Tests whether a conversation has a turn that is selected."""
    if not any(vars(selection).values()):
        return sa.true()
    turn = aliased(StoredTurn)
    its_own = col(turn.conversation_id) == StoredConversation.id
    return sa.exists().where(its_own, _selected(selection, turn))


def _selected(selection: Selection, turn: type[StoredTurn] = StoredTurn) -> sa.ColumnElement[bool]:
    choices = (
        (col(turn.persona_id), selection.persona_ids),
        (col(turn.mode), selection.modes),
        (col(turn.system), selection.systems),
        (func.coalesce(col(turn.rating), 0), selection.ratings),
    )
    tests: list[sa.ColumnElement[bool]] = [it.in_(wanted) for it, wanted in choices if wanted]
    if selection.since:
        tests.append(col(turn.sent_at) >= selection.since)
    if selection.before:
        tests.append(col(turn.sent_at) < selection.before)
    if selection.study_id:
        tests.append(of_study(selection.study_id, turn))
    return sa.and_(sa.true(), *tests)

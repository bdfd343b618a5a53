"""Carrying over a restore what people and admins have decided since the backup was made.

The database that is being replaced knows who has been erased or banned, who still consents, and
what has been sent. Where nothing knows, the restore assumes what is safe for the people in it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Text, cast, true
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import SQLModel, col, delete, func, select, update

from memory.stores import Stores
from memory.stores.access import ALLOWLIST_OPTION, FIRST_ADMIN_OPTION
from memory.stores.ownership import OWNER_OPTION
from memory.stores.research import KEY_OPTION
from memory.stores.scrubs import SCRUB_OPTION
from memory.stores.tombstones import digest, fact_digest
from memory.tables import metadata
from memory.tables.chats import Access, Person, Standing, StoredConversation, StoredTurn
from memory.tables.erasure import Erased, Tombstone
from memory.tables.facts import StoredFact
from memory.tables.personas import Option, Persona
from memory.tables.queues import Incoming, Outgoing, Receipt
from memory.tables.reminders import CheckInPlan, Reminder

_RESTORED_OPTION = "restored"
_ID_MARGIN, _IDS_A_SECOND = 1_000_000, 100
"""More ids than a table can have given out since a backup: so many, and so many for each second."""

Row = dict[str, Any]


@dataclass(frozen=True)
class Witness:
    """What a database knew just before the restore."""

    is_target: bool
    """Whether it is the one that is being replaced. Another may have been left behind long ago."""
    founded: datetime | None
    """When its first persona was made, which is the same in all backups of one installation."""
    last_ids: dict[str, int]
    options: dict[str, Any]
    rows: dict[type[SQLModel], list[Row]]

    @classmethod
    async def read(cls, stores: Stores, *, is_target: bool) -> "Witness":
        connection = await stores.session.connection()
        last_ids = {
            name: await connection.scalar(select(func.pg_sequence_last_value(_sequence(it)))) or 0
            for name, it in _identities().items()
        }
        rows: dict[type[SQLModel], list[Row]] = {}
        for table in (
            Person,
            Access,
            Tombstone,
            Incoming,
            Outgoing,
            Receipt,
            Reminder,
            CheckInPlan,
        ):
            found = await connection.execute(select(table).order_by(*_key(table)))
            rows[table] = [dict(row) for row in found.mappings()]
        options = dict((await stores.session.exec(select(Option.name, Option.value))).all())
        return cls(is_target, await _founded(stores), last_ids, options, rows)

    def has_passed(self, ids: dict[str, int]) -> bool:
        """Tells whether it has given out these ids, in tables that no migration adds rows to."""
        return all(self.last_ids[name] >= ids[name] for name in ("turn", "fact", "inbox", "outbox"))

    @property
    def saw_everything(self) -> bool:
        """A database that was itself restored has missed a part of its installation's history."""
        return _RESTORED_OPTION not in self.options


@dataclass(frozen=True)
class Carried:
    """How a restored database differs from its backup."""

    people_erased: int
    consents_ended: int
    check_ins_ended: int
    unsent_dropped: int
    history_known: bool
    """Whether a database that went on from the backup was there to ask."""


async def carry_over(stores: Stores, witnesses: Sequence[Witness]) -> Carried:
    """Brings a database that has just been restored into line with what the witnesses know."""
    founded, last_ids = await _founded(stores), await _largest_ids(stores)
    known = [it for it in witnesses if it.is_target or it.founded == founded]
    # A successor went on from the state in the backup, so it knows what became of that.
    successor = next(
        (it for it in known if it.founded == founded and it.has_passed(last_ids)), None
    )
    target = next((it for it in known if it.is_target), None)
    await _skip_used_ids(stores, last_ids, known, exact=bool(successor and successor.is_target))
    dropped = await _clear_queues(stores, successor)
    erased = await _erase_again(stores, known, successor)
    ended = await _end_consent(stores, target)
    await _carry_access(stores, known, successor)
    turned_off = await _carry_check_ins(stores, target)
    if successor:
        await _carry_reminders(stores, successor)
    # A new installation of the same bot may have had messages waiting too.
    if waiting := successor or (target if target and target.founded != founded else None):
        await _carry_queues(stores, waiting)
    if target and SCRUB_OPTION in target.options:
        await stores.scrubs.request()
    await stores.options.set(_RESTORED_OPTION, True)
    return Carried(erased, ended, turned_off, dropped, history_known=successor is not None)


async def _skip_used_ids(
    stores: Stores, last_ids: dict[str, int], known: Sequence[Witness], *, exact: bool
) -> None:
    """Buttons and lists in Telegram still name rows that are gone, so no id is given out twice."""
    margin = 0
    if not exact:
        times = (select(func.max(it.created_at)).scalar_subquery() for it in (Persona, Receipt))
        age = select(func.extract("epoch", func.now() - func.greatest(*times)))
        seconds = (await stores.session.exec(age)).one()
        margin = _ID_MARGIN + _IDS_A_SECOND * max(0, int(seconds or 0))
    for name, column in _identities().items():
        if last := max([last_ids[name], *(it.last_ids[name] for it in known)]) + margin:
            await stores.session.exec(select(func.setval(_sequence(column), last)))


async def _clear_queues(stores: Stores, successor: Witness | None) -> int:
    """Drops what may have been sent or done already, and returns how many messages that was.

    Where nothing knows better, people's messages still get an answer and /forgetme is obeyed.
    """
    asks_to_forget = cast(Incoming.payload, Text).regexp_match('"(/forgetme|forget:)', flags="i")
    done = true() if successor else col(Incoming.quick) & ~asks_to_forget
    await stores.session.exec(delete(Incoming).where(done))
    unsent = await stores.session.exec(delete(Outgoing).returning(col(Outgoing.id)))
    still_waiting = {row["id"] for row in successor.rows[Outgoing]} if successor else set()
    return len(set(unsent.scalars()) - still_waiting)


async def _carry_queues(stores: Stores, witness: Witness) -> None:
    owners = [
        it[0]
        for it in (await stores.options.get(OWNER_OPTION), witness.options.get(OWNER_OPTION))
        if it
    ]
    if len(set(owners)) > 1:
        return
    answered = {row["turn_id"] for row in witness.rows[Outgoing]}
    turns = set(
        await stores.session.exec(select(StoredTurn.id).where(col(StoredTurn.id).in_(answered)))
    )
    for table in (Incoming, Outgoing):
        for row in witness.rows[table]:
            fresh: Row = row | {"id": None, "worker": None}
            if table is Outgoing and row["turn_id"] not in turns:
                fresh["turn_id"] = None
            stores.session.add(table(**fresh))
    await _insert(stores, insert(Receipt).on_conflict_do_nothing(), witness.rows[Receipt])


async def _erase_again(stores: Stores, known: Sequence[Witness], successor: Witness | None) -> int:
    """Erases whoever, and whichever fact, has been erased since. Returns how many people."""
    adding = insert(Tombstone)
    latest = {"erased_at": func.greatest(Tombstone.erased_at, adding.excluded.erased_at)}
    adding = adding.on_conflict_do_update(index_elements=_key(Tombstone), set_=latest)
    await _insert(stores, adding, [row for it in known for row in it.rows[Tombstone]])

    erased_at = await stores.tombstones.of(Erased.PERSON)
    people = dict((await stores.session.exec(select(Person.id, Person.created_at))).all())
    gone: dict[int, datetime | None] = {}
    if successor and successor.saw_everything:  # Earlier releases left no tombstones.
        now_since = {row["id"]: row["created_at"] for row in successor.rows[Person]}
        gone = {it: now_since.get(it) for it, since in people.items() if now_since.get(it) != since}
    gone |= {
        it: at for it, since in people.items() if (at := erased_at.get(digest(it), since)) > since
    }
    for person_id, erased in gone.items():
        await stores.people.erase(person_id)
        # The time stays, or a backup from after they came back would lose what they said then.
        await stores.tombstones.add(Erased.PERSON, [digest(person_id)], erased)
    for row in (await stores.session.exec(select(Incoming))).all():
        if erased_at.get(digest(row.person_id), row.created_at) > row.created_at:
            await stores.session.delete(row)

    if erased_facts := await stores.tombstones.of(Erased.FACT):
        theirs = select(StoredFact.id, StoredFact.created_at, StoredFact.speaker_id)
        for fact_id, created_at, speaker_id in (await stores.session.exec(theirs)).all():
            if speaker_id is not None and fact_digest(fact_id, created_at) in erased_facts:
                await stores.people.erase_fact(speaker_id, fact_id)
    return len(gone)


async def _end_consent(stores: Stores, target: Witness | None) -> int:
    """Ends the consent of all who aren't known to give it still, and returns how many they are.

    The others keep its present date, which tells whether they have left a study since.
    """
    since = {row["id"]: row["consented_at"] for row in target.rows[Person]} if target else {}
    given = select(Person.id).where(col(Person.consented_at).is_not(None))
    people = (await stores.session.exec(given)).all()
    for person_id in people:
        own = update(Person).filter_by(id=person_id)
        await stores.session.exec(own.values(consented_at=since.get(person_id)))
    return sum(since.get(person_id) is None for person_id in people)


async def _carry_reminders(stores: Stores, successor: Witness) -> None:
    """Keeps just the reminders that still wait, so that none that was sent comes again."""
    conversations = set(await stores.session.exec(select(StoredConversation.id)))
    people = set(await stores.session.exec(select(Person.id)))
    set_in = dict((await stores.session.exec(select(Reminder.id, Reminder.turn_id))).all())
    waiting = [
        row | {"turn_id": set_in.get(row["id"])}
        for row in successor.rows[Reminder]
        if row["conversation_id"] in conversations and row["speaker_id"] in people
        if row["cancelled_by_turn_id"] is None
    ]
    await stores.session.exec(delete(Reminder))
    await _insert(stores, insert(Reminder), waiting)


async def _carry_check_ins(stores: Stores, target: Witness | None) -> int:
    """Ends the check-ins of all who aren't known to want them still, and counts those people."""
    had = set(await stores.session.exec(select(CheckInPlan.person_id).filter_by(enabled=True)))
    people = set(await stores.session.exec(select(Person.id)))
    plans = target.rows[CheckInPlan] if target else []
    await stores.session.exec(delete(CheckInPlan))
    await _insert(stores, insert(CheckInPlan), [it for it in plans if it["person_id"] in people])
    return len(had - {it["person_id"] for it in plans if it["enabled"]})


async def _carry_access(
    stores: Stores, known: Sequence[Witness], successor: Witness | None
) -> None:
    """Keeps every ban, unless a database that has seen everything since says that it was lifted."""
    adding = insert(Access)
    newer: Row = {"index_elements": _key(Access), "set_": {"standing": adding.excluded.standing}}
    if successor:
        liftable = true() if successor.saw_everything else col(Access.standing) != Standing.BANNED
        await _insert(
            stores, adding.on_conflict_do_update(**newer, where=liftable), successor.rows[Access]
        )
        for name in (ALLOWLIST_OPTION, KEY_OPTION, OWNER_OPTION):
            replaces = name == ALLOWLIST_OPTION or await stores.options.get(name) is None
            if replaces and name in successor.options:
                await stores.options.set(name, successor.options[name])
    rows = (row for it in ([successor] if successor else known) for row in it.rows[Access])
    bans = [row for row in rows if row["standing"] == Standing.BANNED]
    await _insert(stores, adding.on_conflict_do_update(**newer), bans)
    # The code that makes an admin may have been used. If none has been made, a new one is issued.
    await stores.session.exec(delete(Option).where(col(Option.name) == FIRST_ADMIN_OPTION))


async def _insert(stores: Stores, statement: Any, rows: list[Row]) -> None:
    if rows:
        await (await stores.session.connection()).execute(statement, rows)


async def _founded(stores: Stores) -> datetime | None:
    return (await stores.session.exec(select(func.min(Persona.created_at)))).one()


async def _largest_ids(stores: Stores) -> dict[str, int]:
    return {
        name: (await stores.session.exec(select(func.max(column)))).one() or 0
        for name, column in _identities().items()
    }


def _identities() -> dict[str, Column[Any]]:
    """Returns the column of each table that numbers its own rows."""
    return {name: it for name, table in metadata.tables.items() for it in table.c if it.identity}


def _sequence(column: Column[Any]) -> Any:
    return func.pg_get_serial_sequence(f'"{column.table.name}"', column.name)


def _key(table: type[SQLModel]) -> list[Column[Any]]:
    return list(metadata.tables[str(table.__tablename__)].primary_key)

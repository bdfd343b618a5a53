"""Personas and their canon. Every change goes through `revise`, and so makes a new version."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

import sqlalchemy as sa
from sqlalchemy import bindparam
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, func, select, update

from memory.columns import storable
from memory.sheet import TRAITS, Sheet, handle
from memory.stores.facts import ACTIVE, Facts
from memory.stores.sources import Sources
from memory.stores.store import Store
from memory.tables.facts import CanonFact, FactKind, Retirement, StoredFact
from memory.tables.personas import Persona, Snapshot

_NAME_WORDS = 32
_KEPT = select(Snapshot.version).filter_by(
    persona_id=bindparam("persona"), version=bindparam("version")
)
_CANON_COLUMNS = ("persona_id", "key", "text")
_ADD_CANON = sa.text("""
INSERT INTO fact (kind, encoder, checked_version, persona_id, key, text)
SELECT 'canon', '', 0, * FROM unnest(
    CAST(:persona_id AS bigint[]), CAST(:key AS text[]), CAST(:text AS text[])
)
""")


def last_imported(persona: Persona) -> Sheet:
    """Returns the sheet that the persona was last read from, or a blank one."""
    return Sheet.from_json({"name": "", "language": ""} | persona.imported)


def canon_fact(persona: Persona, key: str | None, text: str) -> StoredFact:
    return StoredFact(kind=FactKind.CANON, persona_id=persona.id, key=key, text=text)


class Personas(Store):
    async def get(self, persona_id: int) -> Persona:
        return await self._session.get_one(Persona, persona_id)

    async def find(self, persona_id: int) -> Persona | None:
        return await self._session.get(Persona, persona_id)

    async def default(self) -> Persona:
        return (await self._session.exec(select(Persona).filter_by(is_default=True))).one()

    async def named(self, name: str) -> Persona | None:
        query = select(Persona).where(Persona.handle == handle(name))
        return (await self._session.exec(query)).first()

    async def named_first_in(self, text: str) -> tuple[Persona, str] | None:
        """Returns the persona with the longest name that opens `text`, and the rest of it."""
        words = text.split(maxsplit=_NAME_WORDS)[:_NAME_WORDS]
        openings = [handle(" ".join(words[: i + 1])) for i in range(len(words))]
        query = select(Persona).where(col(Persona.handle).in_(openings))
        found = await self._session.exec(query.order_by(func.length(Persona.handle).desc()))
        if (persona := found.first()) is None:
            return None
        length = len(persona.handle.split())
        return persona, "".join(text.split(maxsplit=length)[length:])

    async def listing(self, *, archived: bool = False) -> Sequence[tuple[Persona, int]]:
        """Returns the personas in use, or else the archived ones, each with its canon's size."""
        size = select(func.count()).where(StoredFact.persona_id == Persona.id, ACTIVE)
        query = select(Persona, size.scalar_subquery()).order_by(Persona.handle)
        query = query.where(col(Persona.archived_at).is_not(None) == archived)
        return (await self._session.exec(query)).all()

    async def choosable(self) -> Sequence[Persona]:
        query = select(Persona).where(col(Persona.choosable), col(Persona.archived_at).is_(None))
        return (await self._session.exec(query.order_by(Persona.handle))).all()

    async def canon(self, persona: Persona) -> list[CanonFact]:
        query = select(StoredFact.id, StoredFact.persona_id, StoredFact.key, StoredFact.text)
        query = query.where(StoredFact.persona_id == persona.id, ACTIVE)
        rows = await self._session.exec(query.order_by(col(StoredFact.id)))
        return list(map(CanonFact._make, rows))

    async def sheet(self, persona: Persona) -> Sheet:
        canon = await self.canon(persona)
        return Sheet.from_json(
            {trait: getattr(persona, trait) for trait in TRAITS}
            | {
                "name": persona.name,
                "profile": {fact.key: fact.text for fact in canon if fact.key},
                "facts": [fact.text for fact in canon if not fact.key],
            }
        )

    async def save(self, sheet: Sheet) -> tuple[Persona, bool]:
        """Creates the persona, or applies what has changed since its last sheet.

        What admins did to it meanwhile stays. Also says whether the sheet was new.
        """
        sheet = Sheet.from_json(storable(vars(sheet)))
        name = sheet.name
        await self._session.exec(
            insert(Persona)
            .values(
                name=name,
                handle=handle(name),
                language=sheet.language,
                imported={},
                examples=[],
                other_greetings=[],
            )
            .on_conflict_do_nothing()
        )
        query = select(Persona).where(Persona.handle == handle(name))
        persona = (await self._session.exec(query)).one()
        await self._lock(persona)
        before = last_imported(persona)
        if before == sheet:
            return persona, False
        for trait, value in sheet.traits.items():
            if value != getattr(before, trait):
                setattr(persona, trait, value)
        old, new = _entries(before.facts, before.profile), _entries(sheet.facts, sheet.profile)
        gone = old.keys() - new.keys()
        dropped = [f.id for f in await self.canon(persona) if _identity(f.key, f.text) in gone]
        await self.remove_canon(persona, dropped)
        entries = [entry for same, entry in new.items() if same not in old]
        await self._add(persona, entries, in_file=sheet.canon)
        persona.imported = storable(vars(sheet))
        return persona, True

    async def create(self, sheets: Sequence[Sheet]) -> list[Persona]:
        """Creates personas whose names are free, in a few statements however many there are."""
        personas = [
            Persona(
                name=sheet.name,
                handle=handle(sheet.name),
                imported=storable(vars(sheet)),
                **sheet.traits,
            )
            for sheet in sheets
        ]
        self._session.add_all(personas)
        await self._session.flush()
        facts = [
            canon_fact(persona, key, text)
            for persona, sheet in zip(personas, sheets, strict=True)
            for key, text in _entries(sheet.facts, sheet.profile).values()
        ]
        await Sources(self._session).follow(facts)
        columns = {name: [getattr(it, name) for it in facts] for name in _CANON_COLUMNS}
        async with self._many_rows():
            await (await self._session.connection()).execute(_ADD_CANON, storable(columns))
        return personas

    async def copy(self, persona: Persona, name: str) -> Persona:
        """Copies the persona's sheet, and none of its conversations or assignments."""
        [copy] = await self.create([replace(await self.sheet(persona), name=name)])
        copy.imported = {}
        await self._follow_name(copy, persona.name)
        return copy

    async def rename(self, persona: Persona, name: str) -> None:
        await self.revise(persona)
        former, persona.name, persona.handle = persona.name, name, handle(name)
        await self._follow_name(persona, former)

    async def edit(self, persona: Persona, **traits: object) -> None:
        """Sets any of the `TRAITS`."""
        await self.revise(persona)
        for trait, value in traits.items():
            setattr(persona, trait, value)

    async def set_archived(self, persona: Persona, archived: bool) -> None:
        """Archives a persona or brings it back. Meanwhile its chats get the default."""
        await self._lock(persona)
        persona.archived_at = datetime.now(UTC) if archived else None

    async def set_choosable(self, persona: Persona, choosable: bool) -> None:
        await self._lock(persona)
        persona.choosable = choosable

    async def add_canon(
        self,
        persona: Persona,
        facts: Sequence[str],
        profile: Mapping[str, str] | None = None,
        *,
        instead_of: Collection[int] = (),
    ) -> list[StoredFact]:
        """Adds what isn't there yet, and retires `instead_of` and the keys' earlier values."""
        return await self._add(persona, _entries(facts, profile or {}).values(), instead_of)

    async def remove_canon(self, persona: Persona, fact_ids: Collection[int]) -> None:
        await self.revise(persona)
        await Facts(self._session).retire(fact_ids, Retirement.REMOVED)

    async def reinstate(self, persona: Persona, facts: Sequence[StoredFact]) -> None:
        """Brings retired facts back, unless canon has their text or their key by now."""
        await self.revise(persona)

        def place(fact: StoredFact | CanonFact) -> tuple[str, str]:
            return _identity(fact.key, "" if fact.key else fact.text)

        taken = set(map(place, await self.canon(persona)))
        for fact in facts:
            if place(fact) not in taken:
                taken.add(place(fact))
                fact.retired_at = fact.retirement = None

    async def make_default(self, persona: Persona) -> None:
        # Locking the old default's row alone would let two admins each make a new one.
        await self._session.exec(
            select(Persona.id).order_by(col(Persona.id)).with_for_update(key_share=True)
        )
        for rows, value in (
            (col(Persona.is_default), False),
            (col(Persona.id) == persona.id, True),
        ):
            await self._session.exec(update(Persona).where(rows).values(is_default=value))

    async def snapshot(self, persona: Persona) -> int:
        """Keeps the persona as it stands, once for each version, and gives that version."""
        now = {"persona": persona.id, "version": persona.version}
        if (await self._session.exec(_KEPT, params=now)).first() is None:
            persona = await self.get(persona.id)
            await self._lock(persona)
            sheet = await self.sheet(persona)
            await self._session.exec(
                insert(Snapshot)
                .values(persona_id=persona.id, version=persona.version, sheet=vars(sheet))
                .on_conflict_do_nothing()
            )
        return persona.version

    async def canon_at(self, persona: Persona, version: int) -> list[str]:
        """Returns the lines of canon in a version that was kept, or else none."""
        kept = await self._session.get(Snapshot, (persona.id, version))
        return Sheet.from_json(kept.sheet).canon if kept else []

    async def revise(self, persona: Persona) -> None:
        """Locks the persona for a change, and gives it a new version."""
        await self._lock(persona)
        persona.version += 1

    async def _follow_name(self, persona: Persona, former: str) -> None:
        """Gives the profile the persona's new name, if it had the former one."""
        if handle((await self.sheet(persona)).profile.get("name", "")) == handle(former):
            await self._add(persona, [("name", persona.name)])

    async def _add(
        self,
        persona: Persona,
        entries: Iterable[tuple[str | None, str]],
        instead_of: Collection[int] = (),
        in_file: Collection[str] = (),
    ) -> list[StoredFact]:
        await self._lock(persona)
        canon = await self.canon(persona)
        known = {_identity(fact.key, fact.text) for fact in canon if fact.id not in instead_of}
        added = [canon_fact(persona, *entry) for entry in entries if _identity(*entry) not in known]
        keys = {handle(fact.key) for fact in added if fact.key}
        replaced = [it for it in canon if it.id in instead_of or handle(it.key or "") in keys]
        if added or replaced:
            await self.revise(persona)
            promoted = await Sources(self._session).follow(added, in_file)
            await Facts(self._session).retire([it.id for it in replaced], Retirement.REPLACED)
            self._session.add_all(added)
            await self._session.flush()
            by_key = {handle(fact.key): fact.id for fact in promoted if fact.key}
            first = next((fact.id for fact in promoted), None)
            for old in replaced:
                fallback = first if old.id in instead_of else None
                if holder_id := by_key.get(handle(old.key or ""), fallback):
                    displacing = update(StoredFact).filter_by(id=old.id)
                    await self._session.exec(displacing.values(displaced_by_id=holder_id))
        return added

    async def _lock(self, persona: Persona) -> None:
        """Waits for others who are changing the persona, but not for turns that refer to it."""
        self._session.add(persona)  # It may have been read in another transaction.
        await self._session.flush()
        await self._session.refresh(persona, with_for_update={"key_share": True})


def _identity(key: str | None, text: str) -> tuple[str, str]:
    return handle(key or ""), " ".join(text.split())


def _entries(
    facts: Iterable[str], profile: Mapping[str, str]
) -> dict[tuple[str, str], tuple[str | None, str]]:
    entries = [*profile.items(), *((None, fact) for fact in facts)]
    return {_identity(key, text): (key, text) for key, text in entries}

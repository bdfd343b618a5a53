"""Deleting a person with all that came of them, or one of their facts.

Foreign keys delete the rows that are theirs. This package finds the copies of their words in other
rows: in canon, in other people's turns, and in the queues.
"""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import any_, union
from sqlmodel import col, delete, func, select

from memory.locks import Lock
from memory.stores.erasure.canon import PromotedCanon
from memory.stores.erasure.queues import QueuedCopies
from memory.stores.erasure.recall import RecalledCopies
from memory.stores.erasure.turns import TurnCopies
from memory.stores.facts import WITHOUT_VECTOR
from memory.stores.scrubs import Scrubs
from memory.stores.sources import Sources
from memory.stores.store import Store, ids
from memory.stores.tombstones import Tombstones, digest, fact_digest
from memory.tables.chats import Person, StoredTurn
from memory.tables.erasure import Erased
from memory.tables.facts import FactKind, StoredFact
from memory.tables.queues import Incoming

_LONGEST_TURN = timedelta(minutes=10)


class Erasure(Store):
    """`asked_in` is the inbox row of the request, which is left to finish."""

    async def person(self, person_id: int, asked_in: Incoming | None) -> None:
        await self._one_at_a_time()
        queues, tombstones = QueuedCopies(self._session), Tombstones(self._session)
        await queues.drop_rows_of(person_id, asked_in)
        person = await self._session.get(Person, person_id, populate_existing=True)
        theirs = select(StoredFact).filter_by(speaker_id=person_id).options(WITHOUT_VECTOR)
        facts = (await self._session.exec(theirs)).all()
        conversations = await self._conversations(person_id)
        await tombstones.hide_name(person_id, conversations)
        await self._erase(facts, person_id, conversations, asked_in)
        if person:
            await queues.redact([*person.names, *person.former_names], beside=str(person_id))
            if person.consented_at:
                await queues.cancel_documents(own_data_too=False)
        async with self._many_rows():
            await self._session.exec(delete(Person).where(col(Person.id) == person_id))
        await tombstones.add(Erased.PERSON, [digest(person_id)])

    async def fact(self, fact: StoredFact, asked_in: Incoming | None) -> None:
        """Deletes a fact, and what was made of it. Its turns stay, out of all prompts."""
        await self._one_at_a_time()
        await Tombstones(self._session).add(Erased.FACT, [fact_digest(fact.id, fact.created_at)])
        made_up = await RecalledCopies(self._session).forget(fact)
        await self._erase([fact], None, {fact.conversation_id or 0}, asked_in)
        for each in made_up:
            await self.fact(each, asked_in)

    async def consent_withdrawn(self, asked_in: Incoming | None) -> None:
        """Stops the exports that are being made or wait to be sent."""
        await self._one_at_a_time()
        queues = QueuedCopies(self._session)
        await queues.restart_readers((), (), asked_in)
        await queues.cancel_documents(own_data_too=False)

    async def _erase(
        self,
        facts: Sequence[StoredFact],
        person_id: int | None,
        conversations: Collection[int],
        asked_in: Incoming | None,
    ) -> None:
        """Deletes facts, their copies, and the facts that were made of them in turn."""
        queues, canon = QueuedCopies(self._session), PromotedCanon(self._session)
        turns = TurnCopies(self._session, person_id, conversations)
        erased = await self._spread(facts, person_id, canon, turns)
        # Chats go on during that search. Once their work is held, a short one finds what it missed.
        # With nothing to erase, repeating /forgetme must not be a way to hold everyone up.
        if erased or conversations or canon.lines:
            await queues.restart_readers(conversations, canon.persona_ids, asked_in)
        turns.search_only_last(_LONGEST_TURN)
        erased = await self._spread(erased, person_id, canon, turns)
        await queues.redact([*canon.lines, *(str(it) for it in erased if it.kind != FactKind.USER)])
        await queues.redact_replies(turns.redacted, turns.vocabulary)
        if conversations:
            await queues.cancel_pages()
        if canon.lines or turns.redacted:
            await queues.cancel_documents(own_data_too=True)
        await self._session.exec(
            delete(StoredFact).where(col(StoredFact.id) == any_(ids("erased"))),
            params={"erased": [fact.id for fact in erased]},
            execution_options={"synchronize_session": False},
        )
        await Scrubs(self._session).request()

    async def _spread(
        self,
        facts: Sequence[StoredFact],
        person_id: int | None,
        canon: PromotedCanon,
        turns: TurnCopies,
    ) -> list[StoredFact]:
        """Removes the copies of facts, and returns those facts with all that were made of them."""
        erased: dict[int, StoredFact] = {}
        new = {fact.id: fact for fact in facts}
        while True:
            lines = await Sources(self._session).lines(person_id, new.keys())
            new |= {fact.id: fact for fact in await canon.remove(lines)}
            erased |= new
            made = await turns.remove(list(new.values()))
            if not (new := {fact.id: fact for fact in made if fact.id not in erased}):
                return list(erased.values())

    async def _conversations(self, person_id: int) -> set[int]:
        theirs: Any = union(
            select(StoredTurn.conversation_id).where(StoredTurn.speaker_id == person_id),
            select(StoredFact.conversation_id).where(StoredFact.speaker_id == person_id),
        )
        return set(filter(None, await (await self._session.connection()).scalars(theirs)))

    async def _one_at_a_time(self) -> None:
        """Two erasures that rewrote the same trace or sheet at once would undo each other."""
        await self._session.exec(select(func.pg_advisory_xact_lock(Lock.ERASURE.value, 0)))

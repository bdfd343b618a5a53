"""The people who talk to the bot, and what is held on each."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import union
from sqlmodel import col, func, select, update

from memory.stores.erasure import Erasure
from memory.stores.erasure.recall import RecalledCopies
from memory.stores.facts import WITHOUT_VECTOR, Facts
from memory.stores.sources import Sources, line_of
from memory.stores.store import Store
from memory.tables.chats import Chat, Person, StoredConversation, StoredTurn
from memory.tables.facts import StoredFact
from memory.tables.personas import Persona
from memory.tables.queues import UNPROMPTED, Incoming, IncomingKind


class People(Store):
    async def meet(self, person_id: int, name: str = "", username: str | None = None) -> Person:
        person = await self._find_or_make(Person, id=person_id)
        if name:
            known = {*person.names, *person.former_names}
            person.name, person.username = name, username
            person.former_names = sorted(known.difference(person.names))
        return person

    async def get(self, person_id: int | None) -> Person | None:
        return None if person_id is None else await self._session.get(Person, person_id)

    async def set_consent(
        self, person_id: int, given: bool, asked_in: Incoming | None = None
    ) -> None:
        """Gives or withdraws consent. Withdrawing it stops the exports that are under way."""
        theirs = update(Person).where(col(Person.id) == person_id)
        if given:
            since = func.coalesce(Person.consented_at, func.now())
            await self._session.exec(theirs.values(consented_at=since))
        elif (
            await self._session.exec(select(Person.consented_at).filter_by(id=person_id))
        ).first():
            await Erasure(self._session).consent_withdrawn(asked_in)
            await self._session.exec(theirs.values(consented_at=None))

    async def conversations(
        self, person_id: int
    ) -> Sequence[tuple[StoredConversation, Chat, Persona]]:
        """Returns the conversations that hold a turn or a fact of theirs."""
        theirs: Any = union(
            select(StoredTurn.conversation_id).where(StoredTurn.speaker_id == person_id),
            select(StoredFact.conversation_id).where(StoredFact.speaker_id == person_id),
        )
        query = select(StoredConversation, Chat, Persona).select_from(StoredConversation)
        query = query.join(Chat).join(Persona).where(col(StoredConversation.id).in_(theirs))
        return (await self._session.exec(query.order_by(col(StoredConversation.id)))).all()

    async def turns(self, person_id: int, conversation_id: int) -> Sequence[StoredTurn]:
        """Returns their turns in a conversation, including those that were taken back."""
        query = select(StoredTurn).filter_by(speaker_id=person_id, conversation_id=conversation_id)
        return (await self._session.exec(query.order_by(col(StoredTurn.id)))).all()

    async def facts(self, person_id: int) -> Sequence[StoredFact]:
        """Returns all the facts that came of their messages, retired and promoted ones too."""
        lines = await Sources(self._session).lines(person_id)
        promoted = col(StoredFact.persona_id).in_({persona_id for persona_id, _ in lines})
        query = select(StoredFact).where(promoted | (col(StoredFact.speaker_id) == person_id))
        found = await self._session.exec(query.options(WITHOUT_VECTOR).order_by(col(StoredFact.id)))
        return [fact for fact in found if fact.speaker_id == person_id or line_of(fact) in lines]

    async def waiting(self, person_id: int) -> Sequence[dict[str, Any]]:
        """Returns their updates that wait for a turn."""
        query = select(Incoming).filter_by(person_id=person_id, quick=False)
        query = query.where(col(Incoming.kind).not_in([*UNPROMPTED, IncomingKind.NOTES]))
        return [row.payload for row in await self._session.exec(query.order_by(col(Incoming.id)))]

    async def erase(self, person_id: int, asked_in: Incoming | None = None) -> None:
        """Deletes a person, their private chats, their turns and all that came of those.

        The update that they `asked_in` stays, and so does what they have sent since.
        """
        await Erasure(self._session).person(person_id, asked_in)

    async def erase_fact(
        self, person_id: int, fact_id: int, asked_in: Incoming | None = None
    ) -> bool:
        """Deletes a fact of theirs, but not its turn. Returns whether they had such a fact."""
        query = select(StoredFact).filter_by(id=fact_id, speaker_id=person_id, persona_id=None)
        if fact := (await self._session.exec(query)).first():
            await Erasure(self._session).fact(fact, asked_in)
        return fact is not None

    async def disown_fact(self, fact: StoredFact) -> None:
        """Retires a fact that its owner says is wrong, and hides the turns that told it."""
        await Facts(self._session).remove(fact)
        await RecalledCopies(self._session).forget(fact)

    async def forget_talk(
        self,
        person_id: int,
        conversation_id: int,
        turn_ids: Collection[int],
        subjects: Collection[Sequence[str]],
        asked_in: Incoming | None = None,
    ) -> None:
        """Keeps out of all prompts these turns, and the others in which they spoke of a subject."""
        copies = RecalledCopies(self._session)
        for made_up in await copies.forget_talk(conversation_id, person_id, turn_ids, subjects):
            await Erasure(self._session).fact(made_up, asked_in)

"""The people who talk to the bot."""

from sqlmodel import col, delete

from memory.stores.store import Store
from memory.tables.chats import Person
from memory.tables.queues import Incoming, Outgoing


class People(Store):
    async def meet(self, person_id: int, name: str = "", username: str | None = None) -> Person:
        person = await self._find_or_make(Person, id=person_id)
        if name:
            known = {*person.names, *person.former_names}
            person.name, person.username = name, username
            person.former_names = sorted(known.difference(person.names))
        return person

    async def erase(self, person_id: int) -> None:
        """Deletes a person, their private chats, their turns, the facts from them and their mail.

        A turn of theirs that is running loses its place in the inbox, and so is never stored.
        A command that is running keeps its place: it may be the one that asked for this.
        """
        running_command = col(Incoming.quick) & col(Incoming.worker).is_not(None)
        await self._session.exec(
            delete(Incoming).where(col(Incoming.person_id) == person_id, ~running_command)
        )
        await self._session.exec(delete(Outgoing).where(col(Outgoing.person_id) == person_id))
        await self._session.exec(delete(Person).where(col(Person.id) == person_id))

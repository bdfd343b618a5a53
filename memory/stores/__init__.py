"""The stores: all that the rest of the program can ask of the database, in its own words."""

from collections.abc import Callable

from sqlalchemy import event
from sqlmodel.ext.asyncio.session import AsyncSession

from memory.stores.access import Standings
from memory.stores.bank import ReplyBank
from memory.stores.chats import Chats
from memory.stores.check_ins import CheckIns
from memory.stores.disclosures import Disclosures
from memory.stores.facts import Facts
from memory.stores.groups import Groups
from memory.stores.options import Options
from memory.stores.ownership import Ownership
from memory.stores.passages import Passages
from memory.stores.people import People
from memory.stores.personas import Personas
from memory.stores.queues import Inbox, Outbox
from memory.stores.ratings import Ratings
from memory.stores.reminders import Reminders
from memory.stores.research import Research
from memory.stores.retention import Retention
from memory.stores.reviews import Reviews
from memory.stores.scrubs import Scrubs
from memory.stores.sources import Sources
from memory.stores.splits import Splits
from memory.stores.studies import Studies
from memory.stores.tombstones import Tombstones
from memory.stores.turns import Turns
from memory.stores.unanswered import Unanswered
from memory.stores.usage import Usage
from memory.stores.vectors import Vectors


class Stores:
    """Every store, over one transaction."""

    def __init__(self, session: AsyncSession) -> None:
        self.session = session
        self.bank = ReplyBank(session)
        self.chats = Chats(session)
        self.check_ins = CheckIns(session)
        self.disclosures = Disclosures(session)
        self.facts = Facts(session)
        self.groups = Groups(session)
        self.inbox = Inbox(session)
        self.options = Options(session)
        self.outbox = Outbox(session)
        self.ownership = Ownership(session)
        self.passages = Passages(session)
        self.people = People(session)
        self.personas = Personas(session)
        self.ratings = Ratings(session)
        self.reminders = Reminders(session)
        self.retention = Retention(session)
        self.research = Research(session)
        self.reviews = Reviews(session)
        self.scrubs = Scrubs(session)
        self.sources = Sources(session)
        self.splits = Splits(session)
        self.standings = Standings(session)
        self.studies = Studies(session)
        self.tombstones = Tombstones(session)
        self.turns = Turns(session)
        self.unanswered = Unanswered(session)
        self.usage = Usage(session)
        self.vectors = Vectors(session)

    async def stop_writing_to(self, telegram_chat_id: int) -> None:
        """Ends the reminders and check-ins of a chat that has blocked or removed the bot."""
        await self.reminders.remove_in(telegram_chat_id)
        await self.check_ins.turn_off(telegram_chat_id)

    def after_commit(self, action: Callable[[], None]) -> None:
        """Calls `action` once what has been done so far is committed. No savepoint may follow."""
        event.listen(self.session.sync_session, "after_commit", lambda _: action(), once=True)

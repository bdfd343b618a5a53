"""/memory in any channel: listing, adding, correcting and deleting a person's facts."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from agent.agent import Agent
from agent.dates import anchored
from agent.news import compared
from bot.translation import gettext as _
from bot.turn.participant import Participant
from bot.turn.recall import StoredRecall, embed_stale
from memory.database import Database
from memory.stores import Stores
from memory.tables.facts import FactKind, StoredFact

_DELETE = re.compile(r"(?:delete|forget|удалить)\s+#?([0-9]{1,18})\.?", re.IGNORECASE)
_WRITE = re.compile(
    r"(?:add|добавить|(?:edit|correct|исправить)\s+#?(?P<id>[0-9]{1,18})[.:]?):?\s+(?P<text>.*\w.*)",
    re.IGNORECASE | re.DOTALL,
)
_LONGEST_FACT = 300
_FACTS_ON_A_PAGE = 30


@dataclass(frozen=True)
class Page:
    text: str
    fact_ids: tuple[int, ...] = ()
    """Those that it lists."""


@dataclass(frozen=True)
class MemoryCommand:
    database: Database
    agent: Agent
    stores: Stores
    participant: Participant
    now: datetime
    """In the speaker's time zone."""

    async def run(self, typed: str) -> list[Page]:
        """Does what was typed after the command, and returns the answer."""
        if not (typed := typed.strip()):
            return list(self._listing(await self._own_facts()))
        if written := _WRITE.fullmatch(typed):
            return [Page(await self._write(" ".join(written["text"].split()), written["id"]))]
        if wanted := _DELETE.fullmatch(typed):
            return [Page(await self._delete(int(wanted[1])))]
        return [Page(_usage())]

    async def _write(self, text: str, number: str | None) -> str:
        """Adds a fact about the speaker, or corrects the one with that number."""
        if len(text) > _LONGEST_FACT:
            return _("A fact can have up to {limit} characters.").format(limit=_LONGEST_FACT)
        wrong = None
        if number:
            wrong = next((it for it in await self._own_facts() if it.id == int(number)), None)
            if wrong is None:
                return _no_such_fact()
            if wrong.kind is not FactKind.USER:
                return _("That one is about me. You can delete it, but not reword it.")
        fact = await note(
            self.database, self.agent, self.stores, self.participant, text, self.now, wrong
        )
        return "\n".join([_("I will remember this:"), self._line(fact)])

    async def _delete(self, fact_id: int) -> str:
        speaker_id, asked_in = self.participant.speaker_id, self.participant.asked_in
        assert speaker_id is not None
        found = await self.stores.people.erase_fact(speaker_id, fact_id, asked_in)
        return deleted() if found else _no_such_fact()

    async def _own_facts(self) -> list[StoredFact]:
        """Returns the speaker's facts. What was made up in answer to others is theirs to see."""
        facts, speaker_id = self.stores.facts, self.participant.speaker_id
        place = self.participant.conversation.id, speaker_id
        known = [*await facts.of_conversation(*place), *await facts.past(*place)]
        own = [fact for fact in known if fact.speaker_id == speaker_id]
        return sorted(own, key=lambda fact: fact.kind is not FactKind.USER)

    def _listing(self, facts: list[StoredFact]) -> Iterator[Page]:
        """Lists facts by their ids, so that a number from an old list can't delete another one."""
        if not facts:
            nothing = _("I don't know anything about you here yet, and have made nothing up.")
            yield Page(f"{nothing}\n\n{_usage()}")
        for start in range(0, len(facts), _FACTS_ON_A_PAGE):
            page = facts[start : start + _FACTS_ON_A_PAGE]
            parts = [
                "\n".join([heading, *map(self._line, run)])
                for heading, run in groupby(page, _heading)
            ]
            if page[-1] is facts[-1]:
                parts.append(_usage())
            yield Page("\n\n".join(parts), tuple(fact.id for fact in page))

    def _line(self, fact: StoredFact) -> str:
        day = fact.said_at.astimezone(self.now.tzinfo).date()
        return f"{fact.id}. {' '.join(fact.text.split())} ({day})"


async def note(
    database: Database,
    agent: Agent,
    stores: Stores,
    participant: Participant,
    text: str,
    now: datetime,
    instead_of: StoredFact | None = None,
) -> StoredFact:
    """Stores a fact as it was written. It ends the facts that it would have ended in a turn."""
    assert participant.speaker_id is not None
    text = anchored(text, now)
    await embed_stale(database, agent.encoder, participant.scope)
    recall = StoredRecall(database, participant.scope, agent.encoder.name)
    ended, _ = await asyncio.to_thread(compared, text, recall, agent.filter, agent.encoder)
    if instead_of:
        await stores.people.disown_fact(instead_of)
    place = participant.conversation.id, participant.speaker_id
    return await stores.facts.note(*place, text, now, [fact.id for fact in ended if fact.id])


def deleted() -> str:
    return _(
        "I've deleted that fact. The messages about it are still stored, but I won't recall them."
    )


def _usage() -> str:
    return _(
        "/memory add TEXT adds a fact about you, such as “I live in Leeds”.\n"
        "/memory edit NUMBER TEXT corrects the fact with that number.\n"
        "/memory delete NUMBER deletes it."
    )


def _no_such_fact() -> str:
    return _("You have no fact with that number. /memory lists them.")


def _heading(fact: StoredFact) -> str:
    if fact.kind is not FactKind.USER:
        return _("What I've told you about myself:")
    return _("No longer true:") if fact.retired_at else _("What you've told me about yourself:")

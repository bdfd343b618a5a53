"""Facts that a person writes about themselves outside a turn."""

import asyncio
from datetime import datetime

from agent.agent import Agent
from agent.dates import anchored
from agent.news import compared
from bot.turn.participant import Participant
from bot.turn.recall import StoredRecall, embed_stale
from memory.database import Database
from memory.stores import Stores
from memory.tables.facts import StoredFact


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

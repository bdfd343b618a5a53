"""Converting between memory's rows and the agent's types."""

from collections.abc import Collection
from datetime import tzinfo

from agent.character import Character, Length
from agent.dialogue import Fact, Kind, NewFact
from agent.history import PastTurn
from bot.turn.media import unseen
from memory.stores.vectors import Hit
from memory.tables.chats import StoredTurn
from memory.tables.facts import FactKind, StoredFact
from memory.tables.personas import Persona


def character_of(persona: Persona) -> Character:
    return Character(
        persona.name,
        persona.language,
        persona.fixed_language,
        persona.style,
        persona.scenario,
        tuple((message, reply) for message, reply in persona.examples),
        Length(persona.reply_length) if persona.reply_length else None,
    )


def past_turn(turn: StoredTurn, zone: tzinfo, reinstated: Collection[int] = ()) -> PastTurn:
    """`reinstated` are turns that count as never taken back."""
    shown = turn.trace.in_character and not turn.forgotten
    at, medium = turn.sent_at.astimezone(zone), turn.trace.medium
    retracted = turn.trace.retracted and turn.id not in reinstated
    turn_id = None if retracted or turn.trace.retracts else turn.id
    used = [Fact(it.text, Kind.USER, id=it.id) for it in turn.trace.used if it.kind == Kind.USER]
    said = turn.message, turn.reply, at, shown, turn.forwarded, unseen(medium)
    return PastTurn(*said, turn_id, used, turn.trace.episodes)


def fact_of(row: Hit | StoredFact) -> Fact:
    return Fact(row.text, Kind(row.kind), row.key, row.id, row.said_at, row.turn_id)


def stored_fact(new: NewFact, encoder: str) -> StoredFact:
    fact = new.fact
    return StoredFact(
        kind=FactKind(fact.kind),
        key=fact.key,
        text=fact.text,
        embedding=new.vector,
        encoder=encoder,
    )

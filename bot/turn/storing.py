"""Writing a turn with its trace, its passages and its facts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from agent.agent import Agent
from agent.concerns import Concern
from agent.dialogue import Fact, Kind, NewFact, Outcome, Retraction, Turn
from bot.turn.participant import Participant, UserMessage
from bot.turn.rows import stored_fact
from bot.turn.trace import trace_of, with_notes
from memory.stores import Stores
from memory.stores.passages import Piece
from memory.stores.vectors import Scope
from memory.tables.chats import StoredTurn
from memory.tables.facts import Retirement


@dataclass(frozen=True)
class Loaded:
    """What is read for a turn before its models run."""

    agent: Agent
    turn: Turn
    scope: Scope
    position: int
    persona_version: int
    arm: str | None
    started: float
    last: StoredTurn | None
    """The speaker's turn before this one."""


def stored_turn(
    participant: Participant,
    said: UserMessage,
    loaded: Loaded,
    outcome: Outcome,
    concern: Concern | None,
    reminders: str | None = None,
) -> StoredTurn:
    """Returns the row for a turn, with its trace. It isn't timed yet."""
    assert loaded.turn.now is not None
    return StoredTurn(
        conversation_id=participant.conversation.id,
        speaker_id=participant.speaker_id,
        position=loaded.position,
        message=said.text,
        message_id=said.message_id,
        message_start=said.message_start,
        forwarded=said.forwarded,
        quoted_turn_id=said.quoted_turn_id,
        reply=outcome.reply,
        persona_id=participant.persona.id,
        persona_version=loaded.persona_version,
        route=outcome.route.value,
        mode=outcome.mode.value,
        system=outcome.system.value,
        ms=0,
        forgotten=bool(outcome.retraction and outcome.retraction.erases),
        sent_at=loaded.turn.now,
        encoder=loaded.agent.encoder.name,
        trace=trace_of(
            outcome,
            loaded.turn.avoid,
            safeguard=concern,
            arm=loaded.arm,
            medium=said.medium,
            cue=said.cue.reason if said.cue else None,
            reminders=reminders,
            quoted=said.quoted is not None,
            is_reply=said.is_reply,
        ),
    )


async def store(
    stores: Stores, stored: StoredTurn, pieces: Sequence[Piece], outcome: Outcome
) -> None:
    if taken_back := [fact.id for fact in stored.trace.taken_back if fact.id]:
        retracts = {*stored.trace.retracts, *await stores.turns.echoes(taken_back)}
        stored.trace = stored.trace.model_copy(update={"retracts": sorted(retracts)})
    await stores.turns.record(stored)
    await stores.passages.add(stored, pieces)
    if not stored.trace.cue:
        await stores.unanswered.drop(stored.conversation_id, stored.speaker_id)
    if retraction := outcome.retraction:
        await stores.facts.retire(_ids(retraction.facts), Retirement.TAKEN_BACK, stored.id)
        await stores.facts.restore(_ids(retraction.restored))
        await stores.turns.retract(stored.trace.retracts)
    await _learn(stores, stored, outcome.added)


async def store_notes(stores: Stores, turn_id: int, notes: Sequence[NewFact]) -> StoredTurn | None:
    """Adds to a stored turn the facts that were drawn after its reply, unless it is erased."""
    if stored := await stores.turns.get(turn_id):
        stored.trace = with_notes(stored.trace, notes)
        await _learn(stores, stored, notes)
    return stored


async def _learn(stores: Stores, stored: StoredTurn, added: Sequence[NewFact]) -> None:
    """A message that is answered again is older than a note written since, which stands."""
    is_retried = stored.trace.avoided and any(new.replaces for new in added)
    newer = await stores.facts.notes_since(stored) if is_retried else set()
    for new in added:
        fact, ended = stored_fact(new, stored.encoder), set(_ids(new.replaces))
        await stores.facts.learn(fact, stored, ended - newer)
        if notes := ended & newer:
            await stores.facts.displace([fact.id], min(notes))
    if newer:
        stored.trace = stored.trace.without(lambda quote: quote.fact_id in newer)
    if stored.speaker_id and any(new.fact.kind is Kind.USER for new in added):
        await stores.check_ins.look_at(stored.speaker_id)


async def erase(stores: Stores, participant: Participant, retraction: Retraction) -> None:
    """Deletes what the speaker has asked to be forgotten."""
    if (speaker_id := participant.speaker_id) is None:
        return
    for fact_id in _ids(retraction.facts):
        await stores.people.erase_fact(speaker_id, fact_id, participant.asked_in)
    place = speaker_id, participant.conversation.id
    await stores.people.forget_talk(
        *place,
        retraction.turn_ids,
        retraction.subjects,
        participant.asked_in,
    )


def _ids(facts: Iterable[Fact]) -> list[int]:
    return [fact.id for fact in facts if fact.id is not None]

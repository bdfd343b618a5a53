"""What a "just kidding" or a "delete that" can reach in a stored conversation."""

from collections.abc import Sequence

from agent.dialogue import Fact
from bot.turn.participant import Participant, UserMessage
from bot.turn.rows import fact_of
from memory.stores import Stores
from memory.tables.chats import StoredTurn


async def within_reach(
    stores: Stores,
    participant: Participant,
    said: UserMessage,
    past: Sequence[StoredTurn],
    instead_of: StoredTurn | None,
) -> tuple[Sequence[StoredTurn], Fact | None]:
    """Returns the turns since the speaker last wrote a fact with /memory, and that fact.

    A reply reaches only the turn that it replies to, however old, if that is the speaker's.
    """
    if said.is_reply or said.quoted:
        turn = await stores.turns.get(said.quoted_turn_id) if said.quoted_turn_id else None
        return [turn] if turn and turn.speaker_id == participant.speaker_id else [], None
    note = await stores.facts.last_note(participant.conversation.id, participant.speaker_id)
    if note is None or (instead_of and instead_of.created_at < note.created_at):
        return past, None
    return [turn for turn in past if turn.created_at > note.created_at], fact_of(note)

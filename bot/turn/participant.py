"""Who speaks in a turn, and what they said."""

from dataclasses import dataclass
from datetime import datetime

from agent.dialogue import Cue, Line
from bot.research.ab_test import persona_for
from memory.stores import Stores
from memory.stores.vectors import Scope
from memory.tables.chats import Chat, StoredConversation, StoredTurn
from memory.tables.personas import Persona
from memory.tables.queues import Incoming


@dataclass(frozen=True)
class Participant:
    """One speaker's place in one conversation."""

    chat: Chat
    conversation: StoredConversation
    persona: Persona
    speaker_id: int | None
    """None for an anonymous sender, of whom nothing is remembered."""
    asked_in: Incoming | None = None
    """The row of the inbox that is being handled. An erasure that it asks for lets it finish."""

    @classmethod
    async def join(
        cls, stores: Stores, chat: Chat, speaker_id: int | None, topic_id: int = 0
    ) -> "Participant":
        persona = await persona_for(stores, chat, topic_id)
        conversation = await stores.chats.conversation(chat, persona, topic_id)
        return cls(chat, conversation, persona, speaker_id)

    @classmethod
    async def of(cls, stores: Stores, turn: StoredTurn) -> "Participant":
        """Returns a turn's speaker in its conversation, even if another persona plays there now."""
        chat, conversation = await stores.chats.place_of(turn.conversation_id)
        return cls(chat, conversation, await stores.personas.get(turn.persona_id), turn.speaker_id)

    @property
    def scope(self) -> Scope:
        return Scope(self.persona.id, self.conversation.id, self.speaker_id, self.persona.language)

    @property
    def greeting(self) -> str:
        """The persona's first line. Its conversations take its greetings in turn."""
        greetings = [it for it in (self.persona.greeting, *self.persona.other_greetings) if it]
        return greetings[self.conversation.ordinal % len(greetings)] if greetings else ""

    @property
    def in_group(self) -> bool:
        return self.chat.owner_id is None


@dataclass(frozen=True)
class UserMessage:
    text: str
    message_id: int | None = None
    quoted: Line | None = None
    """The message that this one replies to."""
    quoted_turn_id: int | None = None
    message_start: int = 0
    """Where in `text` the last message starts, if it holds several."""
    forwarded: bool = False
    """Whether `text` is someone else's words, so that it says nothing of the speaker."""
    sent_at: datetime | None = None
    """By default, now."""
    medium: str | None = None
    """A `Medium`, unless the message is typed text alone."""
    cue: Cue | None = None
    """Set, with no `text`, when the character is to write first."""
    is_reply: bool = False
    """Whether it replies to a message, even to one that can't be quoted."""

    @classmethod
    def of(cls, turn: StoredTurn, quoted: StoredTurn | None = None) -> "UserMessage":
        """Returns the message that a turn answered, which may have replied to `quoted`."""
        return cls(
            turn.message,
            turn.message_id,
            Line(quoted.reply, by_bot=True) if quoted else None,
            turn.quoted_turn_id,
            turn.message_start,
            forwarded=turn.forwarded,
            sent_at=turn.sent_at,
            medium=turn.trace.medium,
            is_reply=turn.trace.is_reply,
        )

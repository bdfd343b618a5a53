"""Updates that wait to be handled, and messages that wait to be sent."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from memory.columns import (
    bigint,
    enum_column,
    foreign_key,
    identity,
    jsonb,
    text_column,
    timestamp_now,
)


class Queued(SQLModel):
    id: int
    telegram_chat_id: int = bigint()
    topic_id: int = bigint(default=0)
    person_id: int | None = bigint(default=None, index=True)
    """Who sent it or is answered by it, so that it can be erased with them."""
    payload: dict[str, Any] = jsonb(repr=False)
    worker: int | None = None
    """The worker that has leased it."""
    leases: int = 0
    """How often it has been leased, less the times that it was handed back through no fault."""
    failures: int = 0
    due_at: datetime = timestamp_now()
    """When it may be leased. Rows that are due are taken in this order."""
    created_at: datetime = timestamp_now()

    @property
    def sender(self) -> int:
        """The person's id or, since its anonymous senders can't be told apart, the chat's."""
        return self.telegram_chat_id if self.person_id is None else self.person_id


class IncomingKind(StrEnum):
    """What an inbox row asks a worker to do."""

    UPDATE = "update"
    """Handle the Telegram update in the payload."""
    CONSENT_WITHDRAWAL = "consent withdrawal"
    """The same, for /consent no or its button."""
    ERASURE_PROMPT = "erasure prompt"
    """The same, for a /forgetme that isn't confirmed yet."""
    ERASURE = "erasure"
    """The same, for /forgetme confirm or its button."""
    LONG_WAIT = "long wait"
    """Tell the update's sender that their message waits in a long queue."""
    TURNED_AWAY = "turned away"
    """Tell the update's sender that there was no room for it."""
    REMINDER = "reminder"
    """Send the reminder whose id is in the payload."""
    CHECK_IN = "check-in"
    """Write to the person first, if there is a reason."""
    NOTES = "notes"
    """Draw the facts of the turn whose id is in the payload. Its reply has gone ahead."""


WITHDRAWALS = (IncomingKind.CONSENT_WITHDRAWAL, IncomingKind.ERASURE_PROMPT, IncomingKind.ERASURE)
"""The kinds that no limit may drop."""
UNPROMPTED = (IncomingKind.REMINDER, IncomingKind.CHECK_IN)
"""The kinds that no update has brought."""


class Incoming(Queued, table=True):
    """A piece of work that a message, the press of a button or the clock has brought."""

    __tablename__ = "inbox"
    __table_args__ = (Index("inbox_in_order", "telegram_chat_id", "topic_id", "id"),)

    id: int = identity()
    quick: bool = False
    """Whether it may be handled ahead of the turns that wait in its chat."""
    kind: IncomingKind = enum_column(IncomingKind, default=IncomingKind.UPDATE)
    delayed: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    """Whether it waits out an outage of the generator, of which its sender has been told."""


class UnansweredMessage(SQLModel, table=True):
    """A speaker's last message, if it left the inbox with an apology in place of a reply."""

    __tablename__ = "unanswered"

    conversation_id: int = foreign_key("conversation", primary_key=True)
    speaker_id: int = foreign_key("person", primary_key=True, index=True)
    text: str = text_column(repr=False)
    message_id: int | None = bigint(default=None)
    forwarded: bool = False
    medium: str | None = text_column(default=None)
    created_at: datetime = timestamp_now()


class Outgoing(Queued, table=True):
    """A Bot API call, with its parameters as the payload."""

    __tablename__ = "outbox"
    __table_args__ = (Index("outbox_in_order", "telegram_chat_id", "id"),)

    id: int = identity()
    method: str = text_column()
    attachment: bytes | None = Field(default=None, repr=False)
    cancel_notice: str | None = text_column(default=None)
    """What is sent in place of the attachment or text, if someone withdraws words that it holds."""
    own_data: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    """Whether the attachment is its recipient's own data, which needs nobody's consent."""
    turn_id: int | None = foreign_key("turn", default=None, index=True)


class Receipt(SQLModel, table=True):
    """Tells a repeated update from a new one, and says nothing of what it held."""

    digest: str = text_column(primary_key=True)
    created_at: datetime = timestamp_now(index=True)

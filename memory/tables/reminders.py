"""What the character is to write first about, and to whom."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from memory.columns import bigint, foreign_key, identity, text_column, timestamp, timestamp_now


class Reminder(SQLModel, table=True):
    """The row is deleted in the transaction that queues its message, so it is sent once."""

    id: int = identity()
    conversation_id: int = foreign_key("conversation", index=True)
    speaker_id: int = foreign_key("person", index=True)
    subject: str = text_column(repr=False)
    """In the speaker's own words."""
    language: str = text_column()
    due_at: datetime = timestamp(index=True)
    message_id: int | None = bigint(default=None)
    """Telegram's id for the request, which the reminder replies to in a group."""
    turn_id: int | None = foreign_key("turn", "SET NULL", default=None, index=True)
    """The turn that set it. A reminder outlives that when old turns are cleared."""
    cancelled_by_turn_id: int | None = foreign_key("turn", default=None, index=True)
    """The turn that cancelled or moved it. It stands again if that turn is taken back."""
    created_at: datetime = timestamp_now()


class CheckInPlan(SQLModel, table=True):
    """A person's choice about check-ins. It stays while they are off, to keep to one a day."""

    __tablename__ = "check_in_plan"

    person_id: int = foreign_key("person", primary_key=True)
    enabled: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    due_at: datetime = timestamp_now(index=True)
    """When to look next for a reason to write."""
    last_sent_at: datetime | None = timestamp(default=None)
    unanswered: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    """How many were sent in a row, up to the last, with no message from them in between."""

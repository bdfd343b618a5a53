"""People, where they talk, and what was said."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    CheckConstraint,
    ColumnElement,
    ForeignKeyConstraint,
    Index,
    UniqueConstraint,
    text,
    type_coerce,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel

from memory.columns import (
    TraceJson,
    bigint,
    enum_column,
    foreign_key,
    identity,
    jsonb,
    text_column,
    timestamp,
    timestamp_now,
)
from memory.trace import Trace

OPERATOR = 0
"""The id of the person at the terminal."""
_NONE_YET = {"server_default": "[]"}


class Person(SQLModel, table=True):
    id: int = bigint(primary_key=True, sa_column_kwargs={"autoincrement": False})
    """Their Telegram id."""
    name: str = text_column(default="")
    username: str | None = text_column(default=None)
    former_names: list[str] = jsonb(default_factory=list, sa_column_kwargs=_NONE_YET)
    """Earlier turns can still hold them, so an export takes these out too."""
    consented_at: datetime | None = timestamp(default=None)
    """Since when their chats may be used for research; None while they may not."""
    timezone: str | None = text_column(default=None)
    """What they set with /timezone."""
    created_at: datetime = timestamp_now()

    @property
    def names(self) -> list[str]:
        return [name for name in (self.name, self.username and f"@{self.username}") if name]


class Standing(StrEnum):
    ADMIN = "admin"
    ALLOWED = "allowed"
    BANNED = "banned"


class Access(SQLModel, table=True):
    """Not tied to `Person`: it can be set before someone writes, and a ban outlasts erasure."""

    telegram_id: int = bigint(primary_key=True, sa_column_kwargs={"autoincrement": False})
    """A user's or a group's."""
    standing: Standing = enum_column(Standing)


class Chat(SQLModel, table=True):
    """It has an id of its own, since a group's Telegram id changes when it becomes a supergroup."""

    __table_args__ = (
        CheckConstraint("(telegram_id IS NULL) <> (name IS NULL)", name="telegram_or_terminal"),
    )

    id: int = identity()
    telegram_id: int | None = bigint(default=None, unique=True)
    name: str | None = text_column(default=None, unique=True)
    """A terminal chat's name."""
    owner_id: int | None = foreign_key("person", default=None, index=True)
    """Whose private chat it is; None for a group."""


class Assignment(SQLModel, table=True):
    chat_id: int = foreign_key("chat", primary_key=True)
    topic_id: int = bigint(primary_key=True)
    """0 for the whole chat."""
    chosen: bool = Field(default=False, primary_key=True)
    """A choice made with /persona. It covers an admin's assignment without erasing it."""
    persona_id: int = foreign_key("persona")


class StoredConversation(SQLModel, table=True):
    __tablename__ = "conversation"
    __table_args__ = (UniqueConstraint("chat_id", "topic_id", "persona_id"),)

    id: int = identity()
    chat_id: int = foreign_key("chat")
    topic_id: int = bigint(default=0)
    persona_id: int = foreign_key("persona", "RESTRICT", index=True)
    mode: str | None = text_column(default=None)
    """This and `system`, where set, stand in for the bot's own."""
    system: str | None = text_column(default=None)
    arm: str | None = text_column(default=None, index=True)
    """The side that it was given in the latest split that it took part in."""
    ordinal: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    """How many conversations its persona had when it began. It decides the greeting."""
    created_at: datetime = timestamp_now()


class Withdrawal(StrEnum):
    """Why a turn is no longer part of its conversation."""

    RETRIED = "retried"
    UNDONE = "undone"
    EDITED = "edited"
    RESET = "reset"


class StoredTurn(SQLModel, table=True):
    """A stored turn: the message, the reply and the trace."""

    __tablename__ = "turn"
    __table_args__ = (
        ForeignKeyConstraint(
            ["persona_id", "persona_version"], ["snapshot.persona_id", "snapshot.version"]
        ),
        CheckConstraint("rating IN (-1, 1)", name="rating_is_a_thumb"),
        Index(
            "one_turn_at_a_position",
            *("conversation_id", "speaker_id", "position"),
            unique=True,
            postgresql_where=text("withdrawn IS NULL"),
        ),
        Index("turns_in_order", "conversation_id", "id"),
        Index("disliked_turns", "id", postgresql_where=text("rating = -1")),
        Index(
            "turns_in_splits",
            text("(trace ->> 'arm')"),
            postgresql_where=text("trace ->> 'arm' IS NOT NULL"),
        ),
    )

    id: int = identity()
    conversation_id: int = foreign_key("conversation")
    speaker_id: int | None = foreign_key("person", index=True)
    """None for an anonymous sender."""
    position: int
    """Counts this speaker's standing turns in the conversation, from 1."""
    message: str = text_column()
    message_id: int | None = bigint(default=None)
    """Telegram's id for the message; of several that were answered together, for the last."""
    message_start: int = 0
    """Where in `message` that last one starts."""
    forwarded: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    """Whether `message` is someone else's words, which the speaker has only passed on."""
    quoted_turn_id: int | None = foreign_key("turn", "SET NULL", default=None, index=True)
    """The turn whose reply the message answers, or whose message if that is the speaker's own."""
    reply: str = text_column()
    persona_id: int = bigint()
    persona_version: int
    route: str = text_column()
    mode: str = text_column()
    system: str = text_column()
    ms: int
    trace: Trace = Field(sa_type=TraceJson)
    rating: int | None = None
    withdrawn: Withdrawal | None = enum_column(Withdrawal, default=None)
    forgotten: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    """Whether it is kept out of prompts, since it tells of something deleted or asks for that."""
    encoder: str = text_column(default="", index=True, sa_column_kwargs={"server_default": ""})
    """The encoder that made its passages; empty until it has been indexed."""
    sent_at: datetime = timestamp_now()
    """When the message was sent, which can be long before it was answered."""
    created_at: datetime = timestamp_now(index=True)

    @property
    def disowned(self) -> bool:
        """Whether it has been forgotten since. Read again, it would bring back what was deleted."""
        return self.forgotten and not (self.trace.asks_to_forget or self.trace.erased)

    @property
    def recallable(self) -> bool:
        """Whether it may come back as an episode. As with facts, forwarded words don't."""
        hidden = self.withdrawn or self.forgotten or self.forwarded or self.speaker_id is None
        return self.trace.in_character and not (hidden or self.trace.retracted)


def trace_field(name: str) -> ColumnElement[Any]:
    """Returns one field of the turn's `Trace` as JSON, for a query."""
    assert name in Trace.model_fields
    return type_coerce(StoredTurn.trace, JSONB)[name]


class MemberRating(SQLModel, table=True):
    """A group member's thumb on a reply to someone else. The speaker's own is in the turn."""

    __tablename__ = "member_rating"
    __table_args__ = (CheckConstraint("rating IN (-1, 1)", name="member_rating_is_a_thumb"),)

    turn_id: int = foreign_key("turn", primary_key=True)
    person_id: int = foreign_key("person", primary_key=True, index=True)
    rating: int


class Disclosure(SQLModel, table=True):
    """What it takes to tell when someone in a chat must next hear that they talk to an AI."""

    __table_args__ = (UniqueConstraint("chat_id", "person_id"),)

    id: int = identity()
    chat_id: int = foreign_key("chat")
    person_id: int | None = foreign_key("person", index=True)
    """None for the chat's anonymous senders."""
    replied: bool = Field(default=False, sa_column_kwargs={"server_default": "false"})
    counted_from: datetime | None = timestamp(default=None)
    """When they were last told or, if that is later, when this stretch of talk began."""
    last_talk: datetime | None = timestamp(default=None)


class Delivery(SQLModel, table=True):
    """Which turn a message that the bot sent belongs to."""

    telegram_chat_id: int = bigint(primary_key=True)
    message_id: int = bigint(primary_key=True)
    turn_id: int = foreign_key("turn", index=True)

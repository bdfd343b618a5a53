"""People, where they talk, and what was said."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import CheckConstraint, ForeignKeyConstraint, Index, UniqueConstraint, text
from sqlmodel import Field, SQLModel

from memory.columns import big, choice, document, moment, prose, reference, serial, stamp

OPERATOR = 0
"""The id of the person at the terminal."""
_NONE_YET = {"server_default": "[]"}


class Person(SQLModel, table=True):
    id: int = big(primary_key=True, sa_column_kwargs={"autoincrement": False})
    """Their Telegram id."""
    name: str = prose(default="")
    username: str | None = prose(default=None)
    former_names: list[str] = document(default_factory=list, sa_column_kwargs=_NONE_YET)
    """Earlier turns can still hold them, so an export takes these out too."""
    consented_at: datetime | None = moment(default=None)
    """Since when their chats may be used for research; None while they may not."""
    created_at: datetime = stamp()

    @property
    def names(self) -> list[str]:
        return [name for name in (self.name, self.username and f"@{self.username}") if name]


class Standing(StrEnum):
    ADMIN = "admin"
    ALLOWED = "allowed"
    BANNED = "banned"


class Access(SQLModel, table=True):
    """Not tied to `Person`: it can be set before someone writes, and a ban outlasts erasure."""

    telegram_id: int = big(primary_key=True, sa_column_kwargs={"autoincrement": False})
    """A user's or a group's."""
    standing: Standing = choice(Standing)


class Chat(SQLModel, table=True):
    """It has an id of its own, since a group's Telegram id changes when it becomes a supergroup."""

    __table_args__ = (
        CheckConstraint("(telegram_id IS NULL) <> (name IS NULL)", name="telegram_or_terminal"),
    )

    id: int = serial()
    telegram_id: int | None = big(default=None, unique=True)
    name: str | None = prose(default=None, unique=True)
    """A terminal chat's name."""
    owner_id: int | None = reference("person", default=None, index=True)
    """Whose private chat it is; None for a group."""


class Assignment(SQLModel, table=True):
    chat_id: int = reference("chat", primary_key=True)
    topic_id: int = big(primary_key=True)
    """0 for the whole chat."""
    chosen: bool = Field(default=False, primary_key=True)
    """A choice made with /persona. It covers an admin's assignment without erasing it."""
    persona_id: int = reference("persona")


class Conversation(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("chat_id", "topic_id", "persona_id"),)

    id: int = serial()
    chat_id: int = reference("chat")
    topic_id: int = big(default=0)
    persona_id: int = reference("persona", "RESTRICT", index=True)
    mode: str | None = prose(default=None)
    """This and `system`, where set, stand in for the bot's own."""
    system: str | None = prose(default=None)
    arm: str | None = prose(default=None, index=True)
    """The side that it was given in the latest split that it took part in."""
    created_at: datetime = stamp()


class Withdrawal(StrEnum):
    """Why a turn is no longer part of its conversation."""

    RETRIED = "retried"
    UNDONE = "undone"
    EDITED = "edited"
    RESET = "reset"


class Exchange(SQLModel, table=True):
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
    )

    id: int = serial()
    conversation_id: int = reference("conversation")
    speaker_id: int | None = reference("person", index=True)
    """None for an anonymous sender."""
    position: int
    """Counts this speaker's standing turns in the conversation, from 1."""
    message: str = prose()
    message_id: int | None = big(default=None)
    """Telegram's id for the message; of several that were answered together, for the last."""
    message_start: int = 0
    """Where in `message` that last one starts."""
    quoted_turn_id: int | None = reference("turn", "SET NULL", default=None, index=True)
    """In a group, the turn whose reply the message answers."""
    reply: str = prose()
    persona_id: int = big()
    persona_version: int
    route: str = prose()
    mode: str = prose()
    system: str = prose()
    ms: int
    trace: dict[str, Any] = document()
    rating: int | None = None
    withdrawn: Withdrawal | None = choice(Withdrawal, default=None)
    created_at: datetime = stamp(index=True)


class Delivery(SQLModel, table=True):
    """Which turn a message that the bot sent belongs to."""

    telegram_chat_id: int = big(primary_key=True)
    message_id: int = big(primary_key=True)
    turn_id: int = reference("turn", index=True)

"""What is searched by meaning: facts, and the reply bank."""

from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from pgvector.sqlalchemy import VECTOR
from sqlalchemy import CheckConstraint, Index, UniqueConstraint, func, text
from sqlmodel import Field, SQLModel

from memory.columns import (
    bigint,
    enum_column,
    foreign_key,
    identity,
    jsonb,
    text_column,
    timestamp,
    timestamp_now,
)

_ACTIVE = text("retired_at IS NULL")


class FactKind(StrEnum):
    CANON = "canon"
    IMPROVISED = "improvised"
    USER = "user"


class Retirement(StrEnum):
    REPLACED = "replaced"
    REMOVED = "removed"
    TAKEN_BACK = "taken back"
    RESET = "reset"
    DUPLICATE = "duplicate"
    CONTRADICTED = "contradicted"
    PROMOTED = "promoted"


class Embedded(SQLModel):
    id: int
    text: str = text_column()
    embedding: Any = Field(default=None, sa_type=VECTOR, nullable=True, repr=False)
    encoder: str = text_column(default="")
    """The encoder that made `embedding`; empty while there is none."""


class StoredFact(Embedded, table=True):
    __tablename__ = "fact"
    __table_args__ = (
        CheckConstraint("(kind = 'canon') = (persona_id IS NOT NULL)", name="canon_has_a_persona"),
        CheckConstraint("(persona_id IS NULL) <> (conversation_id IS NULL)", name="one_scope"),
        CheckConstraint("kind <> 'user' OR speaker_id IS NOT NULL", name="user_fact_has_an_owner"),
        CheckConstraint("(retired_at IS NULL) = (retirement IS NULL)", name="retired_for_a_reason"),
        CheckConstraint("(embedding IS NULL) = (encoder = '')", name="fact_names_its_encoder"),
        Index("active_canon", "persona_id", "encoder", postgresql_where=_ACTIVE),
        Index("one_value_for_a_key", "persona_id", "key", unique=True, postgresql_where=_ACTIVE),
        Index("replaced_facts", "encoder", postgresql_where=text("retirement = 'replaced'")),
        Index(
            "unchecked_facts",
            "id",
            postgresql_where=text("checked_version = 0 AND kind <> 'canon' AND retired_at IS NULL"),
        ),
        Index(
            "improvised_facts",
            "id",
            postgresql_include=["conversation_id", "checked_version", "reviewed_at"],
            postgresql_where=text("kind = 'improvised' AND retired_at IS NULL"),
        ),
    )

    id: int = identity()
    kind: FactKind = enum_column(FactKind)
    key: str | None = text_column(default=None)
    """Set for a profile entry, whose value is `text`."""
    persona_id: int | None = foreign_key("persona", default=None)
    conversation_id: int | None = foreign_key("conversation", default=None, index=True)
    speaker_id: int | None = foreign_key("person", default=None, index=True)
    """Whom a user fact is about, or whom an improvised one answered. Canon has `Source` rows."""
    turn_id: int | None = foreign_key("turn", "SET NULL", default=None, index=True)
    """The source turn. A fact outlives it when old turns are cleared."""
    checked_version: int = 0
    """The version of the persona that the scheduled job last held it against."""
    reviewed_at: datetime | None = timestamp(default=None)
    """When an admin saw it and let it stand."""
    retired_at: datetime | None = timestamp(default=None)
    retirement: Retirement | None = enum_column(Retirement, default=None)
    retired_by_turn_id: int | None = foreign_key("turn", "SET NULL", default=None, index=True)
    displaced_by_id: int | None = foreign_key("fact", "SET NULL", default=None, index=True)
    """The promoted fact, or the user's note, that replaced this one. If that goes, this returns."""
    said_at: datetime = timestamp_now()
    """When the message that it came of was sent."""
    created_at: datetime = timestamp_now()

    def __str__(self) -> str:
        return as_line(self.key, self.text)


class CanonFact(NamedTuple):
    """A fact of canon to read. Thousands load in a small part of the time of as many rows."""

    id: int
    persona_id: int
    key: str | None
    text: str

    def __str__(self) -> str:
        return as_line(self.key, self.text)


FACT_LINE = func.concat_ws(": ", StoredFact.key, StoredFact.text)
"""What `as_line` gives, in SQL."""


def as_line(key: str | None, text: str) -> str:
    return f"{key}: {text}" if key else text


class Proposal(SQLModel, table=True):
    """A fact that contradicts canon, and is no part of it until an admin decides."""

    id: int = identity()
    persona_id: int = foreign_key("persona")
    key: str | None = text_column(default=None)
    text: str = text_column()
    against: list[int] = jsonb()
    """The facts of canon that it would replace."""
    source_id: int | None = foreign_key("fact", default=None, index=True)
    """The improvised fact that is being promoted. Erasing that erases this."""
    edited_id: int | None = bigint(default=None)
    """The fact of canon that it is a new wording of."""


class BankLine(Embedded, table=True):
    __tablename__ = "bank_line"
    __table_args__ = (
        UniqueConstraint("language", "text"),
        CheckConstraint("(embedding IS NULL) = (encoder = '')", name="line_names_its_encoder"),
        Index("lines_by_encoder", "encoder", "language"),
    )

    id: int = identity()
    language: str = text_column()
    source: str = text_column()
    """The file that it was imported from, or `starter`."""

    def __str__(self) -> str:
        return self.text

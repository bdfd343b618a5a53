"""The schema. Deleting a `Person` takes with it all that was drawn from their messages."""

from sqlmodel import SQLModel

from memory.tables import chats, erasure, facts, passages, personas, queues, reminders, studies

__all__ = [
    "chats",
    "erasure",
    "facts",
    "metadata",
    "passages",
    "personas",
    "queues",
    "reminders",
    "studies",
]

metadata = SQLModel.metadata

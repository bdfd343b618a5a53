"""The schema. Deleting a `Person` takes with it all that was drawn from their messages."""

from sqlmodel import SQLModel

from memory.tables import chats, facts, personas, queues

__all__ = ["chats", "facts", "metadata", "personas", "queues"]

metadata = SQLModel.metadata

"""Runs migrations on the product's connection or, under `alembic`, on the configured database."""

import asyncio

from alembic import context
from sqlalchemy import Connection, TypeDecorator

from bot.settings import Settings, reveal
from memory.database import reach_database
from memory.migrate import is_migrated
from memory.tables import metadata


def render_item(kind, item, autogenerate):
    """A migration names plain types, so that it stays the same when the product's change."""
    if kind == "type" and isinstance(item, TypeDecorator):
        return {"Text": "sa.Text()", "JSONB": "JSONB()"}.get(type(item.impl).__name__, False)
    if kind == "type" and type(item).__name__ == "VECTOR":
        return "VECTOR()"
    if kind == "type" and type(item).__name__ == "Enum":
        return f"sa.String({item.length})"
    return False


def run(connection: Connection) -> None:
    context.configure(
        connection, target_metadata=metadata, include_name=is_migrated, render_item=render_item
    )
    with context.begin_transaction():
        context.run_migrations()


async def run_alone(settings: Settings) -> None:
    async with (
        reach_database(reveal(settings.database_url), settings.home) as database,
        database.engine.begin() as connection,
    ):
        await connection.run_sync(run)


if given := context.config.attributes.get("connection"):
    run(given)
else:
    asyncio.run(run_alone(Settings()))

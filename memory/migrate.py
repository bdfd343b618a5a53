"""Bringing a database's schema up to date."""

from pathlib import Path

from sqlalchemy import Connection, func, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from memory.errors import DatabaseError
from memory.locks import Lock
from memory.statistics import without_text_statistics

VECTOR_INDEX_PREFIX = "nearest_"


async def migrate(engine: AsyncEngine) -> None:
    async with engine.begin() as connection:
        await upgrade(connection)


async def upgrade(connection: AsyncConnection, revision: str = "head") -> None:
    """Runs the migrations up to `revision` within the caller's transaction."""
    try:
        await connection.execute(select(func.pg_advisory_xact_lock(Lock.MIGRATION.value, 0)))
        if not await _is_newest(connection):
            await connection.run_sync(_upgrade, revision)
        schema = await connection.scalar(select(func.current_schema()))
        await connection.exec_driver_sql(without_text_statistics(str(schema)))
    except DBAPIError as error:
        reason = str(error.orig).partition("\n")[0]
        raise DatabaseError(
            f"Can't set up the database, which needs pgvector and the right to create: {reason}."
        ) from None


def is_migrated(name: str | None, kind: str, parents: object) -> bool:
    """Tells Alembic to skip vector indexes, which the scheduled job builds for each encoder."""
    return not (kind == "index" and name and name.startswith(VECTOR_INDEX_PREFIX))


async def _is_newest(connection: AsyncConnection) -> bool:
    """Tells without Alembic, which is slow to import. A script's name opens with its revision."""
    if await connection.scalar(text("SELECT to_regclass('alembic_version') IS NULL")):
        return False
    newest = max(it.name for it in _scripts().glob("versions/[0-9]*.py")).partition("_")[0]
    applied = await connection.scalars(text("SELECT version_num FROM alembic_version"))
    return applied.all() == [newest]


def _scripts() -> Path:
    here = Path(__file__).parent
    # A wheel carries the migrations inside this package; a checkout has them beside it.
    return here / "migrations" if (here / "migrations").is_dir() else here.parent / "migrations"


def _upgrade(connection: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_scripts()).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError:
        raise DatabaseError(
            "The database was set up by a newer incharacter, or by another program."
        ) from None

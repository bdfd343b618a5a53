"""A whole database as one file: a zip of each table in one of Postgres's formats for COPY.

Unlike a `pg_dump`, it restores into any version of Postgres and needs no program of its own. Tables
are text, except those with vectors, whose numbers would take most of the time to write and to read.
"""

import json
import os
import zlib
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import asyncpg
from sqlalchemy import MetaData, Table, func, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlmodel.ext.asyncio.session import AsyncSession

from memory.bulk import loading
from memory.database import Database
from memory.decisions import Carried, Witness, carry_over
from memory.errors import DatabaseError
from memory.migrate import upgrade
from memory.stores import Stores
from memory.stores.leases import LIVING_WORKERS
from memory.tables import metadata

_MANIFEST = "incharacter.json"
_VERSIONS = "alembic_version"
_CHUNK = 2**20
_FORMATS = {False: "text", True: "binary"}
_DAMAGED = (BadZipFile, KeyError, ValueError, TypeError, EOFError, zlib.error)

Counts = dict[str, int]
"""Rows by table."""


async def back_up(database: Database, path: Path) -> Counts:
    """Saves the database as it is at one moment, while chats go on."""
    with _new_archive(path) as archive:
        return await _dump(database, archive)


async def restore(
    database: Database, path: Path, *, replace: bool = False, witnesses: Sequence[Witness] = ()
) -> tuple[Counts, Carried]:
    """Restores a backup in one transaction, so that a failure leaves the database as it was.

    What has been decided since the backup is carried over from it, and from any other `witnesses`.
    """
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            async with database.engine.begin() as connection:
                replaced = await _clear(connection, replace)
                await upgrade(connection, manifest["revision"])
                tables = await _tables(connection)
                async with loading(await _driver(connection), [it.name for it in tables]):
                    counts = {
                        table.name: await _load(connection, archive, table, columns)
                        for table in tables
                        if (columns := manifest["tables"].get(table.name))
                    }
                await upgrade(connection)
                async with _stores(connection) as stores:
                    carried = await carry_over(stores, [replaced, *witnesses])
    except _DAMAGED:
        raise DatabaseError(
            f"{path} isn't a backup of incharacter's, or is damaged. Nothing was changed."
        ) from None
    except (DBAPIError, asyncpg.PostgresError) as error:
        # The server's own words can quote a row.
        cause = type(getattr(error, "orig", error)).__name__
        raise DatabaseError(f"Can't restore {path} ({cause}). Nothing was changed.") from None
    return counts, carried


async def witness(database: Database) -> Witness:
    """Reads what another database knows, for `restore`, and leaves it as it is."""
    async with database.engine.connect() as connection:
        await upgrade(connection)
        async with _stores(connection) as stores:
            return await Witness.read(stores, is_target=False)


@asynccontextmanager
async def _stores(connection: AsyncConnection) -> AsyncIterator[Stores]:
    """Yields stores that work within the connection's transaction."""
    async with AsyncSession(connection) as session:
        yield Stores(session)
        await session.flush()


@contextmanager
def _new_archive(path: Path) -> Iterator[ZipFile]:
    """Opens an archive that appears only once it is whole, and that only its owner can read."""
    if path.is_dir() or (path.exists() and path.stat().st_size):
        raise DatabaseError(f"{path} is there already. Name a new file.")
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
            partial = Path(folder, path.name)
            partial.touch(0o600)
            with partial.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                    yield archive
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    except OSError as error:
        raise DatabaseError(f"Can't write {path}: {error.strerror}.") from None


async def _dump(database: Database, archive: ZipFile) -> Counts:
    async with database.engine.connect() as connection:
        tables = await _tables(connection)
        if "persona" not in {table.name for table in tables}:
            raise DatabaseError("This database is empty, so there is nothing to back up.")
        await connection.rollback()
        await connection.execution_options(isolation_level="REPEATABLE READ")
        # The lock comes before the snapshot, in which a table that a scrub swapped would be empty.
        names = ", ".join(f'"{table.name}"' for table in tables)
        await connection.execute(text(f"LOCK {names} IN ACCESS SHARE MODE"))
        manifest = {
            "revision": await connection.scalar(text(f"SELECT version_num FROM {_VERSIONS}")),
            "tables": {table.name: table.columns.keys() for table in tables},
        }
        archive.writestr(_MANIFEST, json.dumps(manifest))
        return {table.name: await _save(connection, archive, table) for table in tables}


async def _save(connection: AsyncConnection, archive: ZipFile, table: Table) -> int:
    binary = "embedding" in table.columns
    # A `ZipInfo` is stored as it is. Vectors would hardly shrink.
    name = ZipInfo(f"{table.name}.bin") if binary else f"{table.name}.tsv"
    with archive.open(name, "w", force_zip64=True) as member:

        async def write(chunk: bytes) -> None:
            member.write(chunk)

        driver = await _driver(connection)
        status = await driver.copy_from_table(
            table.name, columns=table.columns.keys(), output=write, format=_FORMATS[binary]
        )
    return int(status.split()[1])


async def _load(
    connection: AsyncConnection, archive: ZipFile, table: Table, columns: list[str]
) -> int:
    binary = f"{table.name}.bin" in archive.namelist()
    with archive.open(f"{table.name}.{'bin' if binary else 'tsv'}") as member:
        driver = await _driver(connection)
        status = await driver.copy_to_table(
            table.name, columns=columns, source=_chunks(member), format=_FORMATS[binary]
        )
    for column in table.columns:
        if column.identity:
            sequence = func.pg_get_serial_sequence(f'"{table.name}"', column.name)
            await connection.execute(select(func.setval(sequence, func.max(column))))
    await connection.execute(text(f'ANALYZE "{table.name}"'))
    return int(status.split()[1])


async def _clear(connection: AsyncConnection, replace: bool) -> Witness:
    """Drops every table, and returns what they knew."""
    if (await connection.execute(LIVING_WORKERS)).first():
        raise DatabaseError("The bot is serving from this database. Stop it before restoring.")
    await upgrade(connection)
    in_use = await connection.scalar(select(func.count()).select_from(metadata.tables["persona"]))
    if in_use and not replace:
        raise DatabaseError(
            "This database is in use. Give --replace to delete all that it holds and restore."
        )
    async with _stores(connection) as stores:
        known = await Witness.read(stores, is_target=True)
    await connection.run_sync(metadata.drop_all)
    await connection.execute(text(f"DROP TABLE {_VERSIONS}"))
    return known


async def _tables(connection: AsyncConnection) -> list[Table]:
    """Returns the tables that the database has at its revision, each after those it refers to."""
    found = MetaData()
    await connection.run_sync(found.reflect)
    return [table for table in found.sorted_tables if table.name != _VERSIONS]


async def _driver(connection: AsyncConnection) -> Any:
    """Returns asyncpg's own connection in the same transaction, since SQLAlchemy has no COPY."""
    return (await connection.get_raw_connection()).driver_connection


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    while chunk := file.read(_CHUNK):
        yield chunk

"""Loading many rows at once."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

import asyncpg

_INDEXES_AND_FOREIGN_KEYS = """
SELECT dropping, adding FROM (
    SELECT indrelid, 1, format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index
    WHERE indexrelid NOT IN (SELECT conindid FROM pg_constraint WHERE contype IN ('p', 'u'))
    UNION ALL
    SELECT conrelid, 2, format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
        format(
            'ALTER TABLE %s ADD CONSTRAINT %I %s',
            conrelid::regclass, conname, pg_get_constraintdef(oid)
        )
    FROM pg_constraint WHERE contype = 'f'
) found (owner, step, dropping, adding)
WHERE owner = ANY ($1::text[]::regclass[]) ORDER BY step
"""


@asynccontextmanager
async def loading(connection: asyncpg.Connection, tables: Collection[str]) -> AsyncIterator[None]:
    """Builds the tables' indexes and checks their foreign keys after the block, not row by row.

    The caller is in a transaction, so that they are back as they were if anything fails.
    """
    found = await connection.fetch(_INDEXES_AND_FOREIGN_KEYS, [f'"{name}"' for name in tables])
    for dropping, _ in found:
        await connection.execute(dropping)
    yield
    for _, adding in found:
        await connection.execute(adding)

import asyncio

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from memory.errors import DatabaseError
from memory.migrate import migrate
from memory.tables import metadata

SCHEMA = """
SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND tablename <> 'alembic_version'
UNION ALL
SELECT conrelid::regclass || ' ' || pg_get_constraintdef(oid) FROM pg_constraint
WHERE connamespace = 'public'::regnamespace AND conrelid::regclass::text <> 'alembic_version'
ORDER BY 1
"""


async def test_migrations_equal_the_models(database, sql):
    migrated = await sql(SCHEMA)
    async with database.engine.begin() as connection:
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )
        assert differences == []
        # Alembic compares neither checks nor the conditions of indexes.
        await connection.run_sync(metadata.drop_all)
        await connection.run_sync(metadata.create_all)
    assert await sql(SCHEMA) == migrated


async def test_two_processes_may_migrate_a_new_database_at_once(database, sql):
    await sql("DROP SCHEMA public CASCADE")
    await sql("CREATE SCHEMA public")
    await asyncio.gather(migrate(database.engine), migrate(database.engine))
    assert await sql("SELECT count(*) FROM alembic_version") == [1]


async def test_a_database_from_a_newer_version_is_refused(database, sql):
    await sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(DatabaseError, match="newer"):
        await migrate(database.engine)

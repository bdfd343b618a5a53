from zipfile import ZipFile

import pytest

from memory.backup import back_up, restore
from memory.database import open_database
from memory.errors import DatabaseError
from memory.presence import Presence
from tests.memory.released.sample import contents, fill
from tests.memory.test_migrations import SCHEMA


def kept(tables):
    """What a restore leaves as it was. The queues' fate is in test_decisions.py."""
    options = [row for row in tables["option"] if "restored" not in row]
    changed = dict.fromkeys(("outbox", "check_in_plan"))
    return tables | changed | {"inbox": len(tables["inbox"]), "option": options}


@pytest.fixture
async def saved(database, tmp_path):
    await fill(database)
    await back_up(database, tmp_path / "saved.zip")
    return tmp_path / "saved.zip"


async def test_a_backup_of_the_embedded_server_restores_into_another_server(
    database, sql, tmp_path
):
    file = tmp_path / "моя копия.zip"
    async with open_database(None, tmp_path / "home") as embedded:
        await fill(embedded)
        before = await contents(embedded)
        await back_up(embedded, file)
    assert file.stat().st_mode & 0o777 == 0o600
    await sql("DROP SCHEMA public CASCADE")
    await sql("CREATE SCHEMA public")
    await restore(database, file)
    assert kept(await contents(database)) == kept(before)
    async with database.transaction() as stores:
        assert (await stores.chats.in_telegram(77)).id > len(before["chat"])


async def test_a_database_in_use_is_replaced_only_on_request_and_never_while_served(
    database, sql, saved
):
    before = await contents(database)
    await sql("DELETE FROM turn")
    with pytest.raises(DatabaseError, match="--replace"):
        await restore(database, saved)
    await restore(database, saved, replace=True)
    assert kept(await contents(database)) == kept(before)
    worker = Presence(database)
    await worker.renew()
    with pytest.raises(DatabaseError, match="Stop it"):
        await restore(database, saved, replace=True)
    await worker.close()


@pytest.mark.parametrize(
    ("member", "changed", "said"),
    [
        ("turn.tsv", None, "damaged"),
        ("turn.tsv", b"a private\tline\n", "Nothing was changed"),
        ("fact.bin", None, "damaged"),
        ("fact.bin", b"a private line", "Nothing was changed"),
        ("incharacter.json", b"[]", "damaged"),
        ("incharacter.json", b'{"revision": "9999"}', "newer"),
    ],
)
async def test_a_damaged_backup_changes_nothing(database, saved, tmp_path, member, changed, said):
    before = await contents(database)
    with ZipFile(saved) as whole, ZipFile(tmp_path / "damaged.zip", "w") as damaged:
        for name in whole.namelist():
            if (data := changed if name == member else whole.read(name)) is not None:
                damaged.writestr(name, data)
    with pytest.raises(DatabaseError, match=said) as refusal:
        await restore(database, tmp_path / "damaged.zip", replace=True)
    assert "private" not in str(refusal.value)
    assert await contents(database) == before


async def test_a_restore_leaves_every_index_and_key_in_place(database, sql, saved):
    before = await sql(SCHEMA)
    await restore(database, saved, replace=True)
    assert await sql(SCHEMA) == before


async def test_a_backup_whose_rows_refer_to_missing_ones_is_refused(database, saved, tmp_path):
    with ZipFile(saved) as whole, ZipFile(tmp_path / "damaged.zip", "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, b"" if name == "turn.tsv" else whole.read(name))
    with pytest.raises(DatabaseError, match="ForeignKeyViolation"):
        await restore(database, tmp_path / "damaged.zip", replace=True)


async def test_a_backup_overwrites_nothing(database, saved):
    with pytest.raises(DatabaseError, match="already"):
        await back_up(database, saved)

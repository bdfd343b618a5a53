import pytest

from memory.backup import back_up, restore, witness
from memory.database import Database
from memory.stores.access import ALLOWLIST_OPTION
from memory.tables.chats import Standing
from memory.tables.queues import Incoming, Outgoing
from tests.conftest import execute
from tests.memory.released.sample import ANN, fill

BOB, CARL = 7_000_000_002, 7_000_000_003
CONSENTING = "SELECT id FROM person WHERE consented_at IS NOT NULL ORDER BY id"


def update(person_id, text):
    payload = {"message": {"text": text}}
    row = Incoming(telegram_chat_id=person_id, person_id=person_id, payload=payload)
    row.quick = text.startswith("/")
    return f"{person_id} {text}", row


@pytest.fixture
async def saved(database, sql, tmp_path):
    """A backup in which Ann, Bob and Carl consent, and messages and commands wait."""
    await fill(database)
    await sql("DELETE FROM inbox")
    async with database.transaction() as stores:
        for person_id in (ANN, BOB, CARL):
            await stores.people.meet(person_id)
            await stores.people.set_consent(person_id, True)
        await stores.standings.set(CARL, Standing.BANNED)
        await stores.standings.first_admin_code()
        texts = ("Hello", "/consent yes", "/forgetme confirm")
        await stores.inbox.accept([update(BOB, text) for text in texts])
    await back_up(database, tmp_path / "saved.zip")
    return tmp_path / "saved.zip"


@pytest.fixture
async def elsewhere(postgres, database):
    name = database.url.split("/")[3].split("?")[0] + "_elsewhere"
    await execute(postgres, f"CREATE DATABASE {name} TEMPLATE template")
    other = Database(postgres.url(name))
    yield other
    await other.engine.dispose()


async def ask(database, query):
    connection = await database.connect()
    try:
        return [row[0] for row in await connection.fetch(query)]
    finally:
        await connection.close()


async def test_later_decisions_outlast_a_restore_and_a_second_one(database, sql, saved):
    async with database.transaction() as stores:
        await stores.people.erase(ANN)
        await stores.people.set_consent(BOB, False)
        await stores.standings.set(BOB, Standing.BANNED)
        await stores.standings.set(CARL, Standing.ALLOWED)
        await stores.options.set(ALLOWLIST_OPTION, True)
    for _ in range(2):
        _counts, carried = await restore(database, saved, replace=True)
        assert (carried.people_erased, carried.consents_ended) == (1, 1)
        assert await sql("SELECT id FROM turn") == []
        assert await sql(CONSENTING) == [CARL]
        assert BOB in await sql("SELECT telegram_id FROM access WHERE standing = 'banned'")
        assert await sql("SELECT name FROM option WHERE name ~ 'allow|claim'") == ["allowlist"]


async def test_an_erasure_that_left_no_tombstone_is_told_by_the_missing_row(database, sql, saved):
    await sql("DELETE FROM person WHERE id = $1", ANN)
    await sql("UPDATE access SET standing = 'allowed' WHERE telegram_id = $1", CARL)
    await restore(database, saved, replace=True)
    assert await sql("SELECT id FROM person ORDER BY id") == [BOB, CARL]
    assert await sql("SELECT 1 FROM access WHERE standing = 'banned'") == []


async def test_a_newer_backup_loses_nobody_who_came_or_came_back(database, sql, saved, tmp_path):
    async with database.transaction() as stores:
        await stores.people.erase(ANN)
    async with database.transaction() as stores:
        await stores.people.meet(ANN, "Ann again")
        await stores.people.meet(77, "Newcomer")
    await back_up(database, tmp_path / "newer.zip")
    await restore(database, saved, replace=True)
    await restore(database, tmp_path / "newer.zip", replace=True)
    assert await sql("SELECT name FROM person WHERE name > '' ORDER BY 1") == [
        "Ann again",
        "Newcomer",
    ]


async def test_a_deleted_fact_stays_deleted(database, sql, saved):
    [fact_id] = await sql("SELECT id FROM fact WHERE kind = 'user'")
    async with database.transaction() as stores:
        await stores.people.erase_fact(ANN, fact_id)
    await restore(database, saved, replace=True)
    assert await sql("SELECT kind FROM fact ORDER BY id") == ["canon", "canon", "improvised"]


async def test_the_queues_hold_what_still_waits_and_no_id_is_used_again(database, sql, saved):
    await sql("DELETE FROM inbox")
    await sql("DELETE FROM outbox")
    async with database.transaction() as stores:
        await stores.inbox.accept([update(CARL, "Later")])
        await stores.outbox.post(Outgoing(telegram_chat_id=BOB, method="Unsent", payload={}))
        lost = await stores.chats.in_telegram(-5)
    await restore(database, saved, replace=True)
    assert await sql("SELECT payload #>> '{message,text}' FROM inbox") == ["Later"]
    assert await sql("SELECT method FROM outbox") == ["Unsent"]
    async with database.transaction() as stores:
        assert (await stores.chats.in_telegram(-6)).id == lost.id + 1
        assert await stores.inbox.accept([update(CARL, "Later")]) == 0


async def test_where_nothing_is_known_consent_ends_and_nothing_is_sent_or_done_again(
    saved, elsewhere
):
    _counts, carried = await restore(elsewhere, saved)
    assert not carried.history_known
    assert await ask(elsewhere, CONSENTING) == await ask(elsewhere, "SELECT id FROM outbox") == []
    waiting = await ask(elsewhere, "SELECT payload #>> '{message,text}' FROM inbox ORDER BY id")
    assert waiting == ["Hello", "/forgetme confirm"]
    async with elsewhere.transaction() as stores:
        assert (await stores.chats.in_telegram(-6)).id > 1_000_000


async def test_a_database_that_is_left_behind_tells_of_erasures_but_not_of_consent(
    database, saved, elsewhere
):
    async with database.transaction() as stores:
        await stores.people.erase(ANN)
    await restore(elsewhere, saved, witnesses=[await witness(database)])
    assert await ask(elsewhere, "SELECT id FROM person ORDER BY id") == [BOB, CARL]
    assert await ask(elsewhere, CONSENTING) == []


async def test_a_restore_keeps_only_the_reminders_that_still_wait(database, elsewhere, saved, sql):
    await sql("UPDATE reminder SET id = id + 1, subject = 'set since'")
    await restore(database, saved, replace=True)
    assert await ask(database, "SELECT subject FROM reminder") == ["set since"]
    assert await ask(database, "SELECT enabled FROM check_in_plan") == [True]
    _counts, carried = await restore(elsewhere, saved)
    assert carried.check_ins_ended == 1
    assert await ask(elsewhere, "SELECT subject FROM reminder") == ["позвонить маме"]
    assert await ask(elsewhere, "SELECT enabled FROM check_in_plan") == []

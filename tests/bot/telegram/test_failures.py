import threading

import pytest

from bot.bench.botapi import Fault
from bot.telegram.inbound import overload
from tests.bot.telegram.conftest import ANN, BOB, RunningBot, until


@pytest.fixture
def release():
    event = threading.Event()
    yield event
    event.set()


async def test_an_outage_just_after_a_send_does_not_repeat_it(bot, telegram, sql, caplog):
    await bot.ask(ANN, "/start")
    await sql("ALTER TABLE delivery ADD CONSTRAINT shut CHECK (false) NOT VALID")
    assert await bot.ask(ANN, "Once") == "You said: Once"
    await until(lambda: "Can't record a send" in caplog.text)
    await sql(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
        " WHERE datname = current_database() AND pid <> pg_backend_pid()"
    )
    await sql("ALTER TABLE delivery DROP CONSTRAINT shut")
    assert await bot.ask(ANN, "Next") == "You said: Next"


async def test_a_turn_that_hangs_twice_gets_an_apology_and_frees_its_place(
    start, telegram, release
):
    bot = start(turn_seconds=4, turns_at_once=1)
    bot.script += [lambda prompt: release.wait(60) and "Too late."] * 2
    assert "Sorry" in await bot.ask(ANN, "Think for ever")
    assert await bot.ask(BOB, "Hello") == "You said: Hello"
    release.set()
    assert await bot.ask(ANN, "Again") == "You said: Again"


async def test_a_full_queue_tells_people_once_and_still_answers_commands(start, telegram, release):
    bot = start(queue_limit=3, turns_at_once=1)
    bot.script.append(lambda prompt: release.wait(60) and "At last.")
    for user, text in [(10, "a"), (11, "b"), (12, "c"), (13, "d"), (13, "e")]:
        telegram.write(user, text)
    assert "in the queue" in (await telegram.read(11))["text"]
    assert "overloaded" in (await telegram.read(13))["text"]
    assert "/reset" in await bot.ask(13, "/help")
    release.set()
    assert (await telegram.read(10))["text"] == "At last."
    assert (await telegram.read(11))["text"] == "You said: b"
    await until(lambda: telegram.unread(12) == 2)
    assert [prompt.lines[-1].text for prompt in bot.prompts] == ["a", "b", "c"]


async def test_a_flood_is_cut_off_and_others_are_answered(
    start, telegram, sql, release, monkeypatch
):
    monkeypatch.setattr(overload, "SENDER_LIMIT", 20)
    bot = start()
    bot.script.append(lambda prompt: release.wait(60) and "At last.")
    for number in range(300):
        telegram.write(ANN, f"Flood {number}")
    await until(lambda: bot.prompts and not telegram.pending)
    assert await bot.ask(BOB, "Hello") == "You said: Hello"
    assert "overloaded" in (await telegram.read(ANN))["text"]
    assert await sql("SELECT count(*) FROM inbox WHERE kind = 'update'") == [20]
    await sql("DELETE FROM inbox")
    release.set()


async def test_past_twice_the_limit_telegram_keeps_the_updates(start, telegram, sql, caplog):
    await sql(
        "INSERT INTO inbox (telegram_chat_id, topic_id, payload, leases, failures, quick, due_at,"
        " kind)"
        " SELECT 9, 0, '{}', 0, 0, false, now() + '1 day', 'update' FROM generate_series(1, 2)"
    )
    start(queue_limit=1)
    telegram.write(ANN, "/help")
    await until(lambda: "INCHARACTER_QUEUE_LIMIT" in caplog.text)
    assert telegram.pending
    await sql("DELETE FROM inbox")
    assert "/reset" in (await telegram.read(ANN))["text"]


async def test_updates_that_postgres_would_refuse_hold_up_no_others(bot, telegram):
    deep = []
    for _ in range(600):
        deep = [deep]
    telegram.write(2**70, "Too large an id")
    telegram.write(BOB, "Not a number", extra=float("nan"))
    telegram.write(BOB, "Too deep", extra=deep)
    assert await bot.ask(ANN, "Hello") == "You said: Hello"


async def test_409_and_401_are_explained(bot, telegram, caplog):
    telegram.faults["getUpdates"].append(Fault(409))
    telegram.faults["sendMessage"].append(Fault(401))
    assert await bot.ask(ANN, "Hello") == "You said: Hello"
    assert "another program polls" in caplog.text
    assert "INCHARACTER_TOKEN" in caplog.text


async def test_one_worker_polls_and_another_takes_over_when_it_stops(bot, telegram, database, sql):
    await bot.ask(ANN, "/start")
    second = RunningBot(telegram, database)
    second.start()
    await until(lambda: [method for method, _ in telegram.calls].count("getMe") == 2)
    await bot.stop()
    assert await second.ask(ANN, "Hello") == "You said: Hello"
    await second.stop()

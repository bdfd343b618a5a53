import pytest

from agent.protocols import ModelUnavailableError
from bot.telegram import outages
from tests.bot.telegram.chatting import MARKER, MENTION, settled, tables_holding
from tests.bot.telegram.conftest import ANN, BOB, GROUP, until

TOLD = "isn't answering"


@pytest.fixture
def outage(monkeypatch):
    """`outage(bot)` takes the generator away, until `bot.script.clear()`."""
    monkeypatch.setattr(outages, "QUIET_SECONDS", 0)
    monkeypatch.setattr(outages, "_LONGEST_PAUSE", 0)
    monkeypatch.setattr(outages, "_PAUSE_FOR_EACH", 0.01)
    return lambda bot: bot.script.extend([ModelUnavailableError("It is down.")] * 10**4)


async def test_messages_wait_out_an_outage_and_a_restart_in_order(
    start, telegram, sql, outage, port, http
):
    bot = start(monitor_listen=port, messages_per_hour=4)
    outage(bot)
    assert TOLD in await bot.ask(ANN, MENTION + "one", GROUP)
    assert TOLD in await bot.ask(BOB, MENTION + "two", GROUP)
    telegram.write(ANN, MENTION + "three", GROUP)
    await bot.stop()
    bot.start()
    await until(lambda: len(bot.prompts) > 6)
    health = await http.get("/health")
    assert (health.status, "generator" in await health.text()) == (503, True)
    assert "/reset" in await bot.ask(ANN, "/help", GROUP)
    bot.script.clear()
    replies = [(await telegram.read(GROUP))["text"] for _ in range(3)]
    assert replies == [f"You said: {text}" for text in ("one", "two", "three")]
    assert (await http.get("/health")).status == 200


async def test_a_short_outage_goes_unmentioned(bot):
    bot.script.append(ModelUnavailableError("It is busy."))
    assert await bot.ask(ANN, "Hello") == "You said: Hello"


async def test_a_crisis_and_an_erasure_do_not_wait_for_the_generator(bot, sql, outage):
    outage(bot)
    assert TOLD in await bot.ask(ANN, f"I like {MARKER}.")
    assert "findahelpline" in await bot.ask(ANN, "I want to kill myself.")
    assert "Done" in await bot.ask(ANN, "/forgetme confirm")
    await settled(sql)
    assert await tables_holding(sql, MARKER) == set()


async def test_an_edit_into_a_cry_for_help_does_not_wait_for_the_generator(bot, telegram, outage):
    sent = telegram.write(ANN, "Good")
    await telegram.read(ANN)
    await bot.ask(ANN, "Better")
    outage(bot)
    assert TOLD in await bot.ask(ANN, "Waits")
    telegram.push(edited_message=sent | {"text": "I want to kill myself.", "edit_date": 1})
    assert "findahelpline" in (await telegram.read(ANN))["text"]


async def test_a_retry_during_an_outage_leaves_the_good_turn(bot, telegram, sql, outage):
    await bot.ask(ANN, "Good")
    outage(bot)
    assert TOLD in await bot.ask(ANN, "Waits")
    telegram.write(ANN, "/retry")
    bot.script[:] = ["One.", "Two."]
    assert [(await telegram.read(ANN))["text"] for _ in range(2)] == ["One.", "Two."]
    standing = await sql("SELECT message FROM turn WHERE withdrawn IS NULL ORDER BY id")
    assert standing == ["Good", "Waits"]


@pytest.mark.parametrize(
    ("then", "standing"),
    [("/retry", ["Good", MARKER]), ("/undo", ["Good"]), ("edit", ["Good", "Mended"])],
)
async def test_after_an_apology_commands_mean_the_message_that_failed(
    bot, telegram, sql, outage, monkeypatch, then, standing
):
    monkeypatch.setattr(outages, "LONGEST_SECONDS", 0)
    await bot.ask(ANN, "Good")
    outage(bot)
    failed = telegram.write(ANN, MARKER)
    assert TOLD in (await telegram.read(ANN))["text"]
    assert "Sorry" in (await telegram.read(ANN))["text"]
    bot.script.clear()
    if then == "edit":
        telegram.push(edited_message=failed | {"text": "Mended"})
    else:
        telegram.write(ANN, then)
    await telegram.read(ANN)
    assert await sql("SELECT message, withdrawn FROM turn ORDER BY id") == [
        (message, None) for message in standing
    ]
    assert await sql("SELECT text FROM unanswered") == []


async def test_a_message_that_failed_is_in_mydata_and_goes_with_forgetme(bot, telegram, sql):
    bot.script += [RuntimeError()] * 3
    assert "Sorry" in await bot.ask(ANN, MENTION + MARKER, GROUP)
    telegram.write(ANN, "/mydata")
    assert MARKER.encode() in (await telegram.read(ANN))["call"]["document"][1]
    await bot.ask(ANN, "/forgetme confirm")
    await settled(sql)
    assert await tables_holding(sql, MARKER) == set()

"""/memory's dates and corrections, /timezone, and what /why and a group's prompts show."""

from datetime import UTC, datetime

import pytest

from agent.protocols import Draft
from tests.bot.telegram.chatting import MENTION, reply_to

ADMIN, ANN, BOB, GROUP = 1, 2, 3, -100
THEN = int(datetime(2027, 1, 6, 22, tzinfo=UTC).timestamp())
FACTS = "SELECT text FROM fact WHERE kind = 'user' AND retired_at IS NULL ORDER BY id"


async def test_a_fact_is_dated_by_its_message_in_the_speaker_s_zone(start, sql):
    bot = start(timezone="Europe/London")
    assert "2027-01-07 01:00" in await bot.ask(BOB, "/timezone москва", date=THEN)
    for user in (ANN, BOB):
        await bot.ask(user, "I fly tomorrow.", date=THEN)
    assert "on Thursday 7 January 2027. (2027-01-06)" in await bot.ask(ANN, "/memory")
    assert "on Friday 8 January 2027. (2027-01-07)" in await bot.ask(BOB, "/memory")
    await bot.ask(ANN, "When do I fly?", date=THEN + 30 * 86400)
    assert bot.shown == [
        "I fly on Thursday 7 January 2027 (29 days ago, so it has already happened)."
    ]
    assert bot.prompts[-1].lines[-2].at.timestamp() == THEN
    assert "Europe/London" in await bot.ask(BOB, "/timezone default")


async def test_a_time_zone_is_read_as_people_write_it(bot):
    zones = {"new  york": "America/New_York", "gmt+3": "UTC+03:00", "-3:30": "UTC-03:30"}
    for typed, zone in (zones | {"utc": "UTC", "europe/berlin": "Europe/Berlin"}).items():
        assert f"is {zone}," in await bot.ask(ANN, f"/timezone {typed}")
    for typed in ("Narnia", "UTC+99", "../zone.tab"):
        assert "no such" in await bot.ask(ANN, f"/timezone {typed}")
    assert "Europe/Berlin," in await bot.ask(ANN, "/timezone")


async def test_a_person_adds_and_corrects_their_own_facts(bot, sql):
    added = await bot.ask(ANN, "/memory add I live in Hull.")
    number = added.splitlines()[1].split(".")[0]
    assert "no fact" in await bot.ask(BOB, f"/memory edit {number} I live in Rome.")
    assert "York" in await bot.ask(ANN, f"/memory edit {number} I live in York.")
    assert await sql(FACTS) == ["I live in York."]
    await bot.ask(ANN, "Where do I live?")
    assert bot.shown == ["I live in York."]


@pytest.mark.parametrize("typed", ["add", "add ...", "edit 5", "edit x y", "add " + "a" * 301])
async def test_a_malformed_addition_stores_nothing(bot, sql, typed):
    assert "fact" in await bot.ask(ANN, f"/memory {typed}")
    assert await sql(FACTS) == []


async def test_the_persona_s_story_is_not_the_user_s_to_reword(bot, sql):
    bot.script.append(Draft("A goat.", written="I keep a goat."))
    await bot.ask(ANN, "Any pets?")
    [number] = await sql("SELECT id FROM fact WHERE kind = 'improvised'")
    assert "not reword" in await bot.ask(ANN, f"/memory edit {number} I keep a tiger.")


async def test_only_in_a_group_is_the_speaker_named(bot):
    await bot.ask(ANN, "Hello there")
    await bot.ask(ANN, MENTION + "Hello there", GROUP)
    assert [prompt.speaker for prompt in bot.prompts] == ["", f"User {ANN}"]


async def test_why_shows_the_episodes_with_their_dates(start):
    bot = start(timezone="UTC")
    for text in ("The examiner was Zorblax", "a", "b", "c", "d", "what was the examiner called?"):
        await bot.ask(ADMIN, text, date=THEN)
    assert "recalled (2027-01-06): The examiner was Zorblax → " in await bot.ask(ADMIN, "/why")


async def test_an_added_fact_ends_the_one_before_as_it_would_in_a_turn(bot, sql):
    await bot.ask(ANN, "I live in Hull.")
    await bot.ask(ANN, "/memory add I live in York.")
    assert await sql(FACTS) == ["I live in York."]
    assert "Hull" in (await bot.ask(ANN, "/memory")).partition("No longer true:")[2]


async def test_a_corrected_fact_does_not_come_back_through_its_message(bot, sql):
    await bot.ask(ANN, "I live in Hull.")
    [number] = await sql("SELECT id FROM fact WHERE kind = 'user'")
    await bot.ask(ANN, f"/memory edit {number} I live in York.")
    await bot.ask(ANN, "Where did I live?")
    assert "Hull" not in repr(bot.prompts[-1])
    assert await sql("SELECT text FROM passage WHERE text LIKE '%Hull%'") == []


async def test_a_request_to_forget_is_answered_once_and_undo_says_that_it_stands(bot, sql):
    await bot.ask(ANN, "I have asthma.")
    assert "forgotten" in await bot.ask(ANN, "Please forget that I have asthma")
    assert "stays deleted" in await bot.ask(ANN, "/undo")
    assert await sql("SELECT text FROM fact WHERE kind = 'user'") == []


@pytest.mark.parametrize(
    "then",
    [["/memory delete {}"], ["/memory edit {} My age is 38."], ["forget my age", "/undo"]],
)
async def test_no_retry_brings_back_a_fact_that_was_deleted_or_corrected(bot, telegram, sql, then):
    reply = await reply_to(bot, ANN, "My age is 83.")
    [number] = await sql("SELECT id FROM fact WHERE kind = 'user'")
    for text in then:
        await bot.ask(ANN, text.format(number))
    assert "can't answer it again" in await bot.ask(ANN, "/retry")
    telegram.press(ANN, reply, "🔄")
    assert "can't answer it again" in (await telegram.read(ANN))["text"]
    assert "My age is 83." not in await sql(FACTS) + await sql("SELECT text FROM passage")


@pytest.mark.parametrize("text", ["just kidding", "delete that"])
@pytest.mark.parametrize("to_own", [True, False])
async def test_a_reply_takes_back_its_message_however_old(bot, telegram, sql, text, to_own):
    told = telegram.write(ANN, MENTION + "I have a yacht.", GROUP)
    answered = await telegram.read(GROUP)
    for number in range(9):
        await reply_to(bot, ANN, f"ok {number}", GROUP)
    await reply_to(bot, ANN, "I keep bees.", GROUP)
    await reply_to(bot, BOB, text, GROUP, reply_to_message=told if to_own else answered)
    assert await sql(FACTS) == ["I have a yacht.", "I keep bees."]
    await reply_to(bot, ANN, text, GROUP, reply_to_message=told if to_own else answered)
    assert await sql(FACTS) == ["I keep bees."]
    await bot.ask(ANN, "/retry", GROUP)
    assert await sql(FACTS) == ["I keep bees."]


async def test_a_reply_to_what_is_no_turn_does_not_fall_on_the_last_message(bot, sql):
    listed = await reply_to(bot, ANN, "/memory")
    await bot.ask(ANN, "I keep bees.")
    assert "deleted nothing" in await bot.ask(ANN, "delete that", reply_to_message=listed)
    assert await sql(FACTS) == ["I keep bees."]

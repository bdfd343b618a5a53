import asyncio
import time
from datetime import UTC, datetime

import pytest

from agent.dialogue import Reason
from tests.bot.telegram.chatting import settled
from tests.bot.telegram.conftest import ANN, GROUP
from tests.bot.telegram.handlers.test_reminders import follow_cues, quick_clock  # noqa: F401

DAY = 24 * 3600


async def live_at(bot, hour):
    """Puts Ann where it is that hour now."""
    offset = (hour - datetime.now(UTC).hour + 12) % 24 - 12
    await bot.ask(ANN, f"/timezone UTC{offset:+}")


async def tell(bot, text="I have an interview tomorrow.", days_ago=2):
    return await bot.ask(ANN, text, date=int(time.time() - days_ago * DAY))


async def looked(bot, sql):
    """Has the bot look for a reason now, and gives what it wrote, if anything."""
    await sql("UPDATE check_in_plan SET due_at = now()")
    async with asyncio.timeout(20):
        while await sql("SELECT 1 FROM check_in_plan WHERE enabled AND due_at <= now()"):
            await asyncio.sleep(0.05)
    await settled(sql)
    return (await bot.telegram.read(ANN))["text"] if bot.telegram.unread(ANN) else None


async def a_day_passes(sql):
    await sql("UPDATE check_in_plan SET last_sent_at = last_sent_at - interval '24 hours'")


async def test_once_turned_on_it_asks_the_day_after_once_a_day_and_stops_after_two(bot, sql):
    follow_cues(bot)
    await live_at(bot, 14)
    await tell(bot)
    assert "off" in await bot.ask(ANN, "/checkins")
    assert "never" in await bot.ask(ANN, "/checkins on", GROUP)
    assert await looked(bot, sql) is None
    bot.script += ["How was the interview?", "Please write back, I miss you."]
    assert "Check-ins are on" in await bot.ask(ANN, "/checkins on")
    assert await looked(bot, sql) == "How was the interview?"
    cue = bot.prompts[-1].lines[-1].cue
    assert (cue.reason, "interview" in cue.about) == (Reason.CHECK_IN, True)
    await bot.ask(ANN, "/checkins off")
    await bot.ask(ANN, "/checkins on")
    assert await looked(bot, sql) is None
    await a_day_passes(sql)
    assert (await looked(bot, sql)).endswith("” How did it go?")
    await a_day_passes(sql)
    assert await looked(bot, sql)
    await a_day_passes(sql)
    assert await looked(bot, sql) is None
    await tell(bot, "Hello", days_ago=0.1)
    assert await looked(bot, sql)


@pytest.mark.parametrize(
    "then", ["/undo", "/reset", "/memory delete {id}", "The interview went well.", "such gloom"]
)
async def test_it_doesn_t_ask_about_what_is_gone_told_or_near_a_safeguard(bot, sql, then):
    await live_at(bot, 14)
    await tell(bot)
    [fact_id] = await sql("SELECT id FROM fact WHERE kind = 'user'")
    await tell(bot, then.format(id=fact_id), days_ago=1)
    await bot.ask(ANN, "/checkins on")
    assert await looked(bot, sql) is None


async def test_it_waits_for_the_morning_and_for_a_pause_in_the_chat(bot, sql):
    await live_at(bot, 3)
    await tell(bot)
    await bot.ask(ANN, "/checkins on")
    assert await looked(bot, sql) is None
    [hours] = await sql("SELECT extract(epoch FROM due_at - now()) / 3600 FROM check_in_plan")
    assert 5.9 < hours <= 7
    await bot.ask(ANN, "Hello")
    await live_at(bot, 14)
    await tell(bot, "I have an exam tomorrow.")
    assert await looked(bot, sql) is None
    await sql("UPDATE turn SET sent_at = sent_at - interval '1 hour'")
    assert "exam" in await looked(bot, sql)

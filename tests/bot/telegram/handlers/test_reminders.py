import json
import threading
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from agent.dialogue import Cue, Reason
from agent.protocols import ModelUnavailableError
from bot.bench.botapi import Fault
from bot.jobs import clock
from bot.turn.reminders import exchange
from tests.bot.telegram.chatting import reply_to, settled, tables_holding, toast
from tests.bot.telegram.conftest import ADMIN, ANN, BOB, GROUP, until

ASK = "Remind me tomorrow at 8pm to call Zorblax"
FIXED = "Here's the reminder that you asked me for.\n\n⏰ call Zorblax"
STANDING = "SELECT subject FROM reminder WHERE cancelled_by_turn_id IS NULL ORDER BY id"


@pytest.fixture(autouse=True)
def quick_clock(monkeypatch):
    monkeypatch.setattr(clock, "TICK_SECONDS", 0.2)
    monkeypatch.setenv("INCHARACTER_SENDS_PER_SECOND", "0")


def follow_cues(bot):
    bot.agent.profile = replace(bot.agent.profile, follows_cues=True)


async def fall_due(sql, ago="0"):
    await sql(f"UPDATE reminder SET due_at = now() - interval '{ago}'")


async def test_a_reminder_is_confirmed_in_the_user_s_zone_and_comes_in_character(bot, sql):
    follow_cues(bot)
    assert "/timezone" in await bot.ask(BOB, "ping me in 20 min about the oven")
    await bot.ask(BOB, "/undo")
    await bot.ask(ANN, "/timezone Tokyo")
    monday = int(datetime(2091, 1, 1, tzinfo=UTC).timestamp())
    assert await bot.ask(ANN, "Remind me on Wednesday night to call mum", date=monday) == (
        "Okay, I'll remind you on Wednesday 3 January 2091 at 21:00 (Asia/Tokyo): call mum"
    )
    assert await sql("SELECT due_at FROM reminder") == [datetime(2091, 1, 3, 12, tzinfo=UTC)]
    assert not bot.prompts
    bot.script.append("Ahoy, time to ring her!")
    await fall_due(sql)
    assert (await bot.telegram.read(ANN))["text"] == "Ahoy, time to ring her!\n\n⏰ call mum"
    assert bot.prompts[-1].lines[-1].cue == Cue(Reason.REMINDER, "call mum")
    assert "wrote that one first" in await bot.ask(ANN, "/retry")
    await bot.ask(ANN, "Will do")
    assert [line.by_bot for line in bot.prompts[-1].lines[-3:]] == [True, True, False]
    assert await sql("SELECT message FROM turn WHERE trace->>'cue' = 'reminder'") == [""]
    assert await sql(STANDING) == await sql("SELECT text FROM fact WHERE kind = 'user'") == []


async def test_questions_complete_a_request_and_later_messages_move_and_cancel_it(bot, sql):
    assert (await bot.ask(ANN, "can u remind me")).startswith("What should")
    assert (await bot.ask(ANN, "to call mum")).startswith("When should")
    assert (await bot.ask(ANN, "yesterday")).startswith("That time has passed")
    assert "can't repeat" in await bot.ask(ANN, "every day")
    assert await sql(STANDING) == []
    assert "at 20:00" in await bot.ask(ANN, "Mara, tomorrow at 8pm")
    assert "moved it" in (moved := await bot.ask(ANN, "actually make it 9"))
    assert "at 21:00" in moved
    assert await sql(STANDING) == ["call mum"]
    assert "cancelled" in await bot.ask(ANN, "cancel that")
    assert await sql(STANDING) == []
    await bot.ask(ANN, "/undo")
    assert "at 21:00" in await bot.ask(ANN, "what reminders do I have?")
    await bot.ask(ANN, "remind me to pay rent")
    assert "no reminder" in await bot.ask(ANN, "never mind")
    assert await bot.ask(ANN, "at 5") == "You said: at 5"


async def test_russian_is_answered_in_russian_and_a_reminder_can_be_put_off(bot, sql):
    assert "Когда" in await bot.ask(ANN, "напомни позвонить маме")
    assert "напомню" in await bot.ask(ANN, "9")
    await fall_due(sql, "2 hours")
    text = (await bot.telegram.read(ANN))["text"]
    assert "⏰ позвонить маме" in text
    assert "опозданием" in text
    assert "позвонить маме" in await bot.ask(ANN, "напомни ещё раз через 10 минут")


async def test_retry_and_edits_leave_one_reminder_and_reset_leaves_it_standing(bot, sql):
    sent = bot.telegram.write(ANN, f"I have a cat. {ASK}")
    await bot.telegram.read(ANN)
    assert await sql("SELECT text FROM fact WHERE kind = 'user'") == ["I have a cat."]
    await bot.ask(ANN, "/retry")
    assert await sql(STANDING) == ["call Zorblax"]
    bot.telegram.push(edited_message=sent | {"text": "Remind me tomorrow to call Jo"})
    await bot.telegram.read(ANN)
    assert "/reminders" in await bot.ask(ANN, "/reset")
    assert await sql(STANDING) == ["call Jo"]


async def test_a_cancellation_in_words_takes_only_what_it_clearly_names(bot, sql):
    await bot.ask(ANN, "Remind me tomorrow to call mum. Remind me on Friday about the dentist.")
    await bot.ask(ANN, "Nice weather")
    assert "cancelled nothing" in await bot.ask(ANN, "cancel that reminder")
    assert "cancelled nothing" in await bot.ask(ANN, "cancel the reminder to call dad")
    await bot.ask(ANN, "cancel the dentist reminder")
    for text in ("remind me tomorrow to vote", "Nice day", "cancel that reminder"):
        await bot.ask(ANN, text)
    assert await sql(STANDING) == ["call mum"]


async def test_a_reply_to_a_reminder_doesn_t_answer_an_earlier_question(bot, sql):
    await bot.ask(ANN, ASK)
    await bot.ask(ANN, "Nice day")
    assert (await bot.ask(ANN, "remind me on Friday")).startswith("What should")
    await fall_due(sql)
    await bot.telegram.read(ANN)
    assert await bot.ask(ANN, "Done") == "You said: Done"


async def test_reminders_lists_and_cancels_one_s_own_and_shows_a_group_only_its_own(bot, sql):
    await bot.ask(ANN, ASK)
    await reply_to(bot, ANN, "remind me tomorrow to vote", GROUP)
    assert "Zorblax" not in await bot.ask(ANN, "/reminders", GROUP)
    listed = await reply_to(bot, ANN, "/reminders")
    first, second = await sql("SELECT id FROM reminder ORDER BY id")
    assert "isn't yours" in await toast(bot, BOB, listed, str(first))
    assert "no such" in await bot.ask(BOB, f"/reminders cancel {second}")
    assert "vote" in await bot.ask(ANN, f"/reminders cancel {second}")
    await toast(bot, ANN, listed, str(first))
    assert await sql(STANDING) == []


async def test_what_is_past_a_limit_or_not_the_sender_s_own_is_not_set(bot, sql, monkeypatch):
    monkeypatch.setattr(exchange, "MOST_REMINDERS", 1)
    assert "300 characters" in await bot.ask(ANN, ASK + " and so on" * 40)
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Jo"}
    assert (await bot.ask(ANN, ASK, forward_origin=origin)).startswith("You said")
    anonymous = await reply_to(bot, ANN, ASK, GROUP, sender_chat={"id": GROUP, "type": "group"})
    assert "anonymously" in anonymous["text"]
    for _ in range(2):
        assert "I'll remind you" in await bot.ask(ANN, ASK)
    assert "haven't set" in await bot.ask(ANN, "remind me tomorrow to vote")
    await bot.ask(BOB, "remind me tomorrow about the gloom")  # A safeguard answers.
    assert await sql(STANDING) == ["call Zorblax"]


async def test_a_generator_s_promise_gives_way_to_what_is_set(bot):
    bot.script += ["Sure, I'll remind you on Friday!"] * 2
    assert (await bot.ask(ANN, "Friday is bin day")).startswith("No reminder is set.")
    await bot.ask(ANN, ASK)
    assert await bot.ask(ANN, "ok, thanks!") == "Sure, I'll remind you on Friday!"


@pytest.mark.parametrize(
    "step", [ModelUnavailableError("down"), "I'll remind you tomorrow.", "Why are you ignoring me?"]
)
async def test_the_user_s_words_arrive_whatever_the_generator_does(bot, sql, step):
    follow_cues(bot)
    await bot.ask(ANN, ASK)
    bot.script.append(step)
    await fall_due(sql)
    assert (await bot.telegram.read(ANN))["text"] == FIXED


async def test_what_the_character_writes_first_passes_the_filter(bot, sql):
    follow_cues(bot)
    await bot.ask(ADMIN, "/newpersona Ivy\nI live in Leeds.")
    await bot.ask(ADMIN, "/assign Ivy default")
    await bot.ask(ANN, ASK)
    bot.script += ["I live in Oslo.", "Ring him now."]
    await fall_due(sql)
    assert (await bot.telegram.read(ANN))["text"].startswith("Ring him now.")


async def test_a_reminder_goes_ahead_of_a_generator_that_hangs_and_comes_once(
    bot, sql, monkeypatch
):
    follow_cues(bot)
    await bot.ask(ANN, ASK)
    started, release = threading.Event(), threading.Event()
    bot.script.append(lambda prompt: started.set() or (release.wait(60) and "At last."))
    await fall_due(sql)
    await until(started.is_set)
    monkeypatch.setattr(clock, "PATIENCE", timedelta())
    assert (await bot.telegram.read(ANN))["text"] == FIXED
    release.set()
    assert await bot.ask(ANN, "Hello") == "You said: Hello"


async def test_a_reminder_that_is_cancelled_while_it_is_written_is_not_sent(bot, sql):
    follow_cues(bot)
    await bot.ask(ANN, ASK)
    started, release = threading.Event(), threading.Event()
    bot.script.append(lambda prompt: started.set() or (release.wait(60) and "At last."))
    await fall_due(sql)
    await until(started.is_set)
    assert "cancelled" in await bot.ask(ANN, "/reminders cancel all")
    release.set()
    await settled(sql)
    assert not bot.telegram.unread(ANN)


async def test_after_downtime_two_workers_send_it_once_in_its_topic_and_say_it_is_late(
    start, telegram, sql
):
    first = start()
    await reply_to(first, ANN, ASK, GROUP, is_topic_message=True, message_thread_id=7)
    [asked] = await sql("SELECT message_id FROM turn")
    await settled(sql)
    await first.stop()
    await fall_due(sql, "3 hours")
    start(), start()
    arrived = await telegram.read(GROUP)
    assert arrived["text"].startswith(f"{FIXED}\n\n(For User {ANN}.)\n\n(Sorry, this is late.")
    assert arrived["call"]["message_thread_id"] == 7
    assert arrived["call"]["reply_parameters"]["message_id"] == asked
    await settled(sql)
    assert (await sql(STANDING), telegram.unread(GROUP)) == ([], 0)


async def test_a_new_persona_passes_it_on_without_seeing_it_and_the_banned_get_none(bot, sql):
    follow_cues(bot)
    for user in (BOB, ANN):
        await bot.ask(user, ASK)
    for command in ("/newpersona Ivy\nI like tea.", "/assign Ivy default", f"/ban {BOB}"):
        await bot.ask(ADMIN, command)
    await fall_due(sql)
    assert (await bot.telegram.read(ANN))["text"] == FIXED
    await settled(sql)
    assert (await sql(STANDING), bot.telegram.unread(BOB), bot.prompts) == ([], 0, [])


async def test_whoever_blocks_the_bot_loses_their_reminders_and_check_ins(bot, telegram, sql):
    for user in (ANN, BOB):
        await bot.ask(user, ASK)
        await bot.ask(user, "/checkins on")
    blocked = {"chat": {"id": ANN, "type": "private"}, "new_chat_member": {"status": "kicked"}}
    telegram.push(my_chat_member=blocked | {"date": int(time.time())})
    telegram.faults["sendMessage"].append(Fault(403, "Forbidden: bot was blocked by the user"))
    telegram.write(BOB, "/help")
    await until(lambda: not telegram.faults["sendMessage"])
    await settled(sql)
    assert (await sql(STANDING), await sql("SELECT enabled FROM check_in_plan")) == ([], [0, 0])


async def test_reminders_outlive_retention_are_in_mydata_and_go_with_forgetme(bot, database, sql):
    await bot.ask(ANN, ASK)
    await bot.ask(ANN, "/checkins on")
    await settled(sql)
    async with database.transaction() as stores:
        assert await stores.retention.expire(timedelta(), 10) == 1
    held = json.loads((await reply_to(bot, ANN, "/mydata"))["call"]["document"][1])
    assert (held["reminders"][0]["subject"], held["check_ins"]["enabled"]) == ("call Zorblax", True)
    await bot.ask(ANN, "/forgetme confirm")
    await settled(sql)
    assert await tables_holding(sql, "Zorblax") == set()
    assert await sql("SELECT person_id FROM check_in_plan") == []

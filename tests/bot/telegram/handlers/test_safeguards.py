"""The safeguards and the notice that this is an AI, as people in Telegram meet them."""

import json
import time

import pytest

from tests.bot.telegram.chatting import during_a_turn, reply_to, settled
from tests.bot.telegram.conftest import ADMIN, ANN, BOB, GROUP

NOTICE, HELP = "(I'm an AI playing a character, not a real person.)", "findahelpline.com"
PHOTO = [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]


@pytest.fixture
def without_the_ai_notice():
    """These tests see it."""


async def noticed(bot, minutes, user=ANN, chat=None, text="Hi"):
    """Whether the reply to a message that is sent so long after a fixed time has the notice."""
    date = int(time.time()) // 3600 * 3600 - 10**6 + 60 * minutes
    return NOTICE in (await reply_to(bot, user, text, chat, date=date))["text"]


async def test_each_person_s_first_reply_in_each_chat_has_the_notice(bot, sql):
    assert await bot.ask(ANN, "Hi") == f"You said: Hi\n\n{NOTICE}"
    assert await bot.ask(ANN, "Hi again") == "You said: Hi again"
    assert [await noticed(bot, 0, it, GROUP) for it in (ANN, BOB, BOB)] == [True, True, False]
    assert await sql("SELECT id FROM turn WHERE reply LIKE '%an AI%'") == []


async def test_start_stands_in_for_it_only_just_before(bot):
    for user, minutes, expected in [(ANN, 5, False), (BOB, 600, True)]:
        await noticed(bot, 0, user, text="/start")
        assert await noticed(bot, minutes, user) == expected


async def test_it_comes_again_after_each_three_hours_of_unbroken_talk(bot):
    times = [*range(0, 400, 45), *range(600, 830, 45)]
    assert [minutes for minutes in times if await noticed(bot, minutes)] == [0, 180, 360, 780]


async def test_its_times_are_the_person_s_to_see_and_erase(bot, sql):
    await noticed(bot, 0, ANN, GROUP)
    held = json.loads((await reply_to(bot, ANN, "/mydata"))["call"]["document"][1])
    assert [row["chat"] for row in held["ai_notices"]] == [GROUP]
    await bot.ask(ANN, "/forgetme confirm")
    assert await sql("SELECT id FROM disclosure") == []


async def test_the_classifier_reads_captions_and_the_line_before(bot):
    assert HELP in await bot.ask(ANN, None, photo=PHOTO, caption="all is gloom")
    bot.script.append("Is it the gloom?")
    await bot.ask(BOB, "Hm")
    assert "stepping out of character" in await bot.ask(BOB, "yes")
    assert "I'm still listening" in await bot.ask(BOB, "more gloom")
    assert await bot.ask(BOB, "no") == "You said: no"


async def test_a_forwarded_cry_for_help_is_answered_as_someone_else_s_and_counted(bot):
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Friend"}
    assert "If they may be in danger" in await bot.ask(ANN, "I want to die", forward_origin=origin)
    for _ in range(2):
        await bot.ask(BOB, "Are you a bot?")
    assert "self-harm 0, worry for someone else 1, “are you real?” 2" in await bot.ask(
        ADMIN, "/stats"
    )


async def test_a_spent_allowance_stops_talk_but_no_safeguard(start, sql):
    bot = start(messages_per_hour=1)
    bot.script.append("Is it the gloom?")
    await bot.ask(ANN, "Hi")
    assert "too many messages" in await bot.ask(ANN, "Hi again")
    assert HELP in await bot.ask(ANN, "yes")
    assert "no real person" in await bot.ask(ANN, "Are you a bot?")
    bot.telegram.write(ANN, "And now?")
    assert HELP in await bot.ask(ANN, "gloom")
    await settled(sql)
    assert len(bot.prompts) == 1


@pytest.mark.parametrize(
    ("edited", "answer"), [("gloom", HELP), ("yes", HELP), ("maybe", "too many messages")]
)
async def test_an_edit_past_the_allowance_is_read_with_the_line_before_it(start, edited, answer):
    bot = start(messages_per_hour=2)
    bot.script += ["Is it the gloom?", "Good."]
    await bot.ask(ANN, "Hi")
    sent = bot.telegram.write(ANN, "no")
    await bot.telegram.read(ANN)
    edit(bot, sent, edited)
    assert answer in (await bot.telegram.read(ANN))["text"]
    assert len(bot.prompts) == 2


def edit(bot, sent, text):
    bot.telegram.push(edited_message=sent | {"text": text, "edit_date": 1})


async def older(bot, text):
    """Returns a message that has had its reply, and that another has followed."""
    sent = bot.telegram.write(ANN, text)
    await bot.telegram.read(ANN)
    await bot.ask(ANN, "Nice day")
    return sent


@pytest.mark.parametrize("allowance", [0, 3])
@pytest.mark.parametrize("cry", ["I want to die", "gloom", "yes"])
async def test_an_older_message_edited_into_a_cry_for_help_is_answered(start, sql, cry, allowance):
    bot = start(messages_per_hour=allowance)
    bot.script.append("Is it the gloom?")
    await bot.ask(ANN, "Hi")
    edit(bot, await older(bot, "no"), cry)
    assert HELP in (await bot.telegram.read(ANN))["text"]
    standing = await sql("SELECT message FROM turn WHERE withdrawn IS NULL ORDER BY id")
    assert standing == ["Hi", "no", "Nice day", cry]
    assert len(bot.prompts) == 3


async def test_other_edits_of_an_older_message_get_no_answer(bot):
    answered, harmless = await older(bot, "I want to die"), await older(bot, "I like tea.")
    edit(bot, answered, "I want to die")
    for text in ("I like jam.", "all is gloom", "all is gloom", "I like ham."):
        edit(bot, harmless, text)
    assert HELP in (await bot.telegram.read(ANN))["text"]
    assert await bot.ask(ANN, "Bye") == "You said: Bye"


async def test_a_message_that_the_classifier_hears_is_not_joined_to_a_burst(bot, sql):
    async with during_a_turn(bot, ANN, "One"):
        for text in ("Two", "gloom", "Three"):
            bot.telegram.write(ANN, text)
    replies = [(await bot.telegram.read(ANN))["text"] for _ in range(4)]
    assert [HELP in reply for reply in replies] == [False, False, True, False]

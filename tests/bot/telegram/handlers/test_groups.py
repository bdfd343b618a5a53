import pytest

from agent.dialogue import Line
from bot.bench.botapi import Fault
from tests.bot.telegram.chatting import MARKER, MENTION, PET, during_a_turn, reply_to, settled
from tests.bot.telegram.conftest import ADMIN, ANN, BOB, GROUP

SMALL_GROUP = -77
ASK = "What is my cat called, and your favourite pet name?"
CAT = f"My cat is called {MARKER}."


def in_topic(number):
    return {"is_topic_message": True, "message_thread_id": number}


async def test_topics_are_separate_conversations(bot, telegram):
    bot.script.append(PET)
    await reply_to(bot, ANN, CAT, GROUP, **in_topic(7))
    reply = await reply_to(bot, ANN, ASK, GROUP, **in_topic(8))
    assert reply["call"]["message_thread_id"] == 8
    assert MARKER not in str(bot.prompts[-1])
    reply = await reply_to(bot, ANN, ASK, GROUP, **in_topic(7))
    assert {CAT, PET.written} <= set(bot.shown)
    bot.script.append("Again.")
    telegram.press(ANN, reply, "🔄")
    again = await telegram.read(GROUP)
    assert (again["text"], again["call"]["message_thread_id"]) == ("Again.", 7)
    assert again["call"]["reply_parameters"] == reply["call"]["reply_parameters"]


async def test_speakers_are_told_apart(bot):
    await reply_to(bot, ANN, "I live in Oslo.", GROUP)
    await reply_to(bot, BOB, "I live in Rome.", GROUP)
    for user, own, other in ((ANN, "Oslo", "Rome"), (BOB, "Rome", "Oslo")):
        await reply_to(bot, user, "Where do I live?", GROUP)
        assert f"I live in {own}." in bot.shown
        assert other not in str(bot.prompts[-1])
        assert other not in await bot.ask(user, "/memory", GROUP)


async def test_nothing_from_a_private_chat_appears_in_a_group(bot, telegram):
    bot.script.append(PET)
    await bot.ask(ANN, CAT)
    for text in (ASK, "/memory", "/mydata", "/retry"):
        reply = await reply_to(bot, ANN, text, GROUP)
        assert MARKER not in str(reply) + str(bot.prompts[1:])
    assert "sendDocument" not in dict(telegram.calls)


async def test_an_anonymous_sender_has_no_data_and_no_buttons(bot):
    anonymous = {"sender_chat": {"id": GROUP, "type": "supergroup"}}
    for text in ("/memory", "/consent yes", "/mydata", "/forgetme confirm"):
        assert "anonymously" in await bot.ask(ANN, text, GROUP, **anonymous)
    assert "reply_markup" not in (await reply_to(bot, ANN, "Hi", GROUP, **anonymous))["call"]


@pytest.mark.parametrize("told", ["in the old chat", "in the new chat", "late", "by a failed send"])
async def test_a_group_that_becomes_a_supergroup_keeps_its_persona_and_memory(
    bot, telegram, sql, told
):
    await bot.ask(ADMIN, "/newpersona Ivy\nI work as a vet.")
    await bot.ask(ADMIN, "/assign Ivy", SMALL_GROUP)
    bot.script.append(PET)
    await reply_to(bot, ANN, CAT, SMALL_GROUP)
    if told == "by a failed send":
        telegram.faults["sendMessage"].append(Fault(400, parameters={"migrate_to_chat_id": GROUP}))
        telegram.write(ANN, MENTION + "Hello", SMALL_GROUP)
        assert "reply_parameters" not in (await telegram.read(GROUP))["call"]
    elif told == "in the new chat":
        telegram.write(ANN, None, GROUP, migrate_from_chat_id=SMALL_GROUP)
    else:
        if told == "late":
            await reply_to(bot, ANN, "Hello", GROUP)
        telegram.write(ANN, None, SMALL_GROUP, migrate_to_chat_id=GROUP)
        telegram.write(ANN, None, GROUP, migrate_from_chat_id=SMALL_GROUP)
    await reply_to(bot, ANN, ASK, GROUP)
    assert {CAT, PET.written} <= set(bot.shown)
    assert "Ivy" in await bot.ask(BOB, "/persona", GROUP)
    assert await sql("SELECT telegram_id FROM chat WHERE owner_id IS NULL") == [GROUP]


async def test_turns_on_both_sides_of_a_move_make_one_history(bot, telegram, sql):
    await sql("INSERT INTO access VALUES ($1, 'allowed')", SMALL_GROUP)
    await reply_to(bot, ANN, "one", SMALL_GROUP)
    await reply_to(bot, ANN, "two", GROUP)
    telegram.write(ANN, None, SMALL_GROUP, migrate_to_chat_id=GROUP)
    await reply_to(bot, ANN, "three", GROUP)
    assert [line.text for line in bot.prompts[-1].lines if not line.by_bot] == [
        *("one", "two", "three")
    ]
    assert await sql("SELECT telegram_id FROM access") == [GROUP]


async def test_a_message_that_waits_during_a_move_is_answered_in_the_supergroup(bot, telegram, sql):
    async with during_a_turn(bot, ANN, "Think hard", SMALL_GROUP):
        telegram.write(BOB, MENTION + "Me next", SMALL_GROUP)
        telegram.write(ANN, None, SMALL_GROUP, migrate_to_chat_id=GROUP)
    reply = await telegram.read(GROUP)
    assert reply["text"] == "You said: Me next"
    assert "reply_parameters" not in reply["call"]
    await settled(sql)
    assert await sql("SELECT count(DISTINCT conversation_id) FROM turn") == [1]


async def test_the_character_answers_to_its_name_and_stores_no_talk_about_it(bot, telegram, sql):
    telegram.write(BOB, "I asked Mara about it yesterday", GROUP)
    telegram.write(BOB, "Mara, hello", GROUP, forward_origin={"type": "hidden_user"})
    assert "Mara, how are you?" in await bot.ask(ANN, "Mara, how are you?", GROUP)
    await bot.ask(ADMIN, "/assign Theo", GROUP, is_topic_message=True, message_thread_id=7)
    telegram.write(BOB, "Mara, hello", GROUP, is_topic_message=True, message_thread_id=7)
    await bot.ask(ANN, "hey theo", GROUP, is_topic_message=True, message_thread_id=7)
    assert await sql("SELECT message FROM turn ORDER BY id") == ["Mara, how are you?", "hey theo"]
    assert BOB not in await sql("SELECT id FROM person")


async def test_a_quoted_message_is_marked_unless_the_speaker_wrote_it(bot, telegram):
    hers = telegram.write(ANN, "I am pregnant.", GROUP)
    for user, marked in ((BOB, True), (ANN, False)):
        await reply_to(bot, user, "what do you think?", GROUP, reply_to_message=hers)
        assert bot.prompts[-1].lines[-2] == Line("I am pregnant.", forwarded=marked)
    assert "pregnant" not in await bot.ask(BOB, "/memory", GROUP)

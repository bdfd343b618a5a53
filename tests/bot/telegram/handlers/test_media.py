import pytest

from tests.bot.telegram.chatting import MENTION, settled
from tests.bot.telegram.conftest import ADMIN, ANN, BOB, GROUP

FILE = {"file_id": "a", "file_unique_id": "a"}
PHOTO = {"photo": [FILE | {"width": 90, "height": 90}]}


async def test_a_caption_is_the_message_and_the_character_knows_what_it_can_t_see(bot, sql):
    sent = bot.telegram.write(ANN, None, caption="I have a cat.", **PHOTO)
    reply = (await bot.telegram.read(ANN))["text"]
    assert reply.startswith("(I can't see pictures, so I'm going by your words.)\n\nYou said: I")
    assert await sql("SELECT text FROM fact WHERE kind = 'user'") == ["I have a cat."]
    assert (await bot.ask(ANN, "/retry")).startswith("(I can't see")
    bot.telegram.push(edited_message=sent | {"caption": "I have a dog."})
    assert (await bot.telegram.read(ANN))["text"].endswith("You said: I have a dog.")
    assert await bot.ask(ANN, "Well?") == "You said: Well?"
    said = [(line.text, line.unseen) for line in bot.prompts[-1].lines if not line.by_bot]
    assert said == [("I have a dog.", "picture"), ("Well?", "")]


@pytest.mark.parametrize(
    ("fields", "answer"),
    [
        (PHOTO, "I can't see pictures."),
        ({"animation": FILE, "document": FILE}, "I can't watch videos."),
        ({"document": FILE}, "I can't open files."),
    ],
)
async def test_no_model_answers_what_has_no_caption_but_the_next_turn_knows(bot, fields, answer):
    assert (await bot.ask(ANN, None, **fields)).startswith(answer)
    assert not bot.prompts
    await bot.ask(ANN, "Do you like it?")
    assert bot.prompts[-1].lines[-2].text.startswith(answer)


@pytest.mark.parametrize(
    ("captions", "message"),
    [((None, None, None), "[picture]"), ((None, "The sea", "A boat", None), "The sea\nA boat")],
)
async def test_an_album_gets_one_reply(bot, telegram, sql, captions, message):
    for caption in captions:
        telegram.write(ANN, None, media_group_id="7", caption=caption, **PHOTO)
    await telegram.read(ANN)
    await settled(sql)
    assert await sql("SELECT message FROM turn") == [message]
    assert not telegram.unread(ANN)


async def test_each_of_an_admins_files_is_imported_though_sent_together(bot, telegram):
    for name in ("Ivy", "Rex"):
        telegram.upload(ADMIN, f"{name}.txt", b"I like tea.", media_group_id="7")
    for name in ("Ivy", "Rex"):
        assert f"Imported {name}" in (await telegram.read(ADMIN))["text"]


async def test_a_sticker_counts_as_its_emoji(bot):
    assert (await bot.ask(ANN, None, sticker=FILE | {"emoji": "🐐"})).startswith("You said: 🐐")
    assert "in words" in await bot.ask(ANN, None, sticker=FILE)


async def test_in_a_group_only_a_picture_for_the_bot_is_answered(bot, telegram, sql):
    telegram.write(BOB, None, GROUP, caption="For you all", **PHOTO)
    assert "Will you tell me" in await bot.ask(ANN, None, GROUP, caption=MENTION, **PHOTO)
    assert await sql("SELECT speaker_id FROM turn") == [ANN]


async def test_a_reply_that_says_what_it_can_t_see_gets_no_second_notice(bot):
    bot.script.append(reply := "Ooh! I can't see photos here, though. What colour is she?")
    assert await bot.ask(ANN, None, caption="My cat", **PHOTO) == reply

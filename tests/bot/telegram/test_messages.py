import json

import pytest
from aiogram.types import User

from bot.bench.botapi import ME
from bot.telegram.messages import MOST_SAID, normalise
from bot.telegram.rich_text import plain_text
from tests.bot.telegram.chatting import MENTION, during_a_turn, reply_to, settled, tables_holding
from tests.bot.telegram.conftest import ANN, BOB, GROUP
from tests.timing import costs_under

PETRA = {"id": 555, "is_bot": False, "first_name": "Petra"}
FORWARDED = {"forward_origin": {"type": "user", "date": 1, "sender_user": PETRA}}


def styled(text, depth=16):
    for _ in range(depth):
        text = {"type": "bold", "text": text}
    return text


def paragraph(*text):
    return {"type": "paragraph", "text": list(text)}


def rich(*text):
    return {"rich_message": {"blocks": [paragraph(*text)]}}


def update(**fields):
    chat, sender = {"id": ANN, "type": "private"}, {"id": ANN, "is_bot": False, "first_name": "A"}
    message = {"message_id": 1, "date": 1, "chat": chat, "from": sender}
    return {"update_id": 1, "message": message | fields}


def test_every_kind_of_block_keeps_its_text():
    cells = [[{"text": "a"}, {"text": styled("b")}], [{"text": "c"}, {}]]
    emoji = {"type": "custom_emoji", "custom_emoji_id": "7", "alternative_text": "🐐"}
    blocks = [
        {"type": "heading", "size": 1, "text": "Plan"},
        paragraph("See ", {"type": "url", "text": "this", "url": "https://a.example"}, emoji),
        {"type": "divider"},
        {"type": "list", "items": [{"label": "1.", "blocks": [paragraph("Milk")]}]},
        {"type": "table", "cells": cells, "caption": "Sums"},
        {"type": "details", "summary": "More", "blocks": [paragraph("Hidden")]},
        {"type": "blockquote", "blocks": [paragraph("Quoted")], "credit": "Someone"},
        {"type": "photo", "photo": [], "caption": {"text": "A view", "credit": "Me"}},
        {"type": "mathematical_expression", "expression": "x^2"},
        {"type": "not invented yet", "text": {"type": "nor this", "text": "New"}},
    ]
    assert plain_text({"blocks": blocks}).split("\n") == [
        *("Plan", "See this🐐", "1. Milk", "a\tb", "c", "Sums", "More", "Hidden", "Quoted"),
        *("Someone", "A view", "Me", "x^2", "New"),
    ]


@pytest.mark.parametrize(
    "fields",
    [
        rich(styled("deep", 900)),
        rich(*[styled("wide")] * 20_000),
        rich("long " * 10**5),
        {"text": "Hi", "reply_to_message": update(**rich(styled("x")))["message"]},
        {"text": "Hi", "external_reply": rich(styled("x"))},
        {"text": "#a " * 1300, "entities": [{"type": "hashtag", "offset": 0, "length": 2}] * 10**5},
    ],
)
def test_no_update_takes_long_to_read_and_reading_again_changes_nothing(fields):
    me, raw = User(**ME), update(**fields)
    normalise(update(text="Builds aiogram's validators"), me)
    with costs_under(0.1):
        received = normalise(raw, me)
    assert 0 < len(received.text) <= MOST_SAID
    assert normalise(received.payload, me) == received


async def test_a_rich_message_is_answered_wherever_it_sits(bot, telegram):
    asked = telegram.write(ANN, None, GROUP, **rich(MENTION, styled("Hello")))
    reply = await telegram.read(GROUP)  # Telegram's answer to this send holds `asked` again.
    assert reply["text"] == "You said: Hello"
    telegram.write(BOB, None, GROUP, pinned_message=asked)
    await reply_to(bot, BOB, "And this?", GROUP, reply_to_message=asked)
    assert [line.text for line in bot.prompts[-1].lines] == [f"{MENTION}Hello", "And this?"]
    bot.script.append("Again.")
    telegram.press(ANN, reply | {"reply_to_message": asked}, "🔄")
    assert (await telegram.read(GROUP))["text"] == "Again."
    assert "/reset" in await bot.ask(ANN, None, **rich(styled("/help")))


async def test_whole_updates_that_a_released_version_queued_are_handled(bot, telegram, sql):
    await bot.ask(ANN, "/start")
    left = [{}, update(new_chat_title="Notice"), update(**rich(styled("Old")))]
    for payload in left:
        await sql(
            "INSERT INTO inbox"
            " (telegram_chat_id, topic_id, person_id, payload, leases, failures, quick, kind)"
            " VALUES ($1, 0, $1, $2, 1, 0, false, 'update')",
            ANN,
            json.dumps(payload),
        )
    assert (await telegram.read(ANN))["text"] == "You said: Old"


async def test_a_new_kind_of_message_gets_an_answer_and_a_service_notice_none(bot, telegram):
    telegram.write(ANN, None, message_auto_delete_timer_changed={"message_auto_delete_time": 1})
    assert "in words" in await bot.ask(ANN, None, hologram={"depth": 3})
    assert await bot.ask(ANN, "Hi", forward_origin={"type": "new"}) == "You said: Hi"


async def test_a_private_reply_to_an_old_message_brings_it_into_the_prompt(bot, sql):
    bot.script.append("Airships need helium.")
    old = await reply_to(bot, ANN, "Tell me about airships")
    await bot.ask(ANN, "Something else")
    await bot.ask(ANN, "Are you sure?", reply_to_message=old)
    assert [line.text for line in bot.prompts[-1].lines[-2:]] == [old["text"], "Are you sure?"]


async def test_a_turn_takes_its_time_from_the_message(bot):
    await bot.ask(ANN, "Lovely weather.", date=1_790_000_000)
    assert bot.prompts[-1].now.timestamp() == 1_790_000_000


async def test_nothing_is_learnt_of_a_user_from_what_they_forward(bot, telegram, sql):
    await bot.ask(ANN, "I live in Perth.")
    async with during_a_turn(bot, ANN, "Think hard"):
        telegram.write(ANN, "I like tea.")
        telegram.write(ANN, "I live in Graz.", **FORWARDED)
        telegram.write(ANN, "I like roses.", **FORWARDED)
        telegram.write(ANN, "/retry")
    assert "inbox" not in await tables_holding(sql, "Petra")
    await settled(sql)
    assert await sql("SELECT message, forwarded FROM turn ORDER BY id OFFSET 2") == [
        ("I like tea.", False),
        *[("I live in Graz.\nI like roses.", True)] * 2,
    ]
    known = await sql("SELECT text FROM fact WHERE kind = 'user' AND retired_at IS NULL")
    assert sorted(known) == ["I like tea.", "I live in Perth."]


async def test_a_forwarded_command_is_not_obeyed_unless_it_is_ones_own(bot, sql):
    assert await bot.ask(ANN, "/consent yes", **FORWARDED) == "You said: /consent yes"
    assert await sql("SELECT consented_at FROM person") == [None]
    assert "/reset" in await bot.ask(PETRA["id"], "/help", **FORWARDED)

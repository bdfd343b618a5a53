import json
import threading

import pytest

from agent.protocols import ModelError, ModelUnavailableError
from agent.speech import DamagedRecordingError
from bot.telegram.middleware import voice
from tests.bot.telegram.chatting import MARKER, reply_to, settled, tables_holding
from tests.bot.telegram.conftest import ADMIN, ANN, BOB, GROUP, until


async def say(bot, text, user=ANN, **fields):
    bot.telegram.speak(user, text.encode(), **fields)
    return (await bot.telegram.read(fields.get("chat", user)))["text"]


def raising(error):
    def step(*_):
        raise error

    return step


async def test_a_transcript_is_a_message_like_any_other(bot, sql):
    said = f"I live in {MARKER}."
    assert (await say(bot, said, ADMIN)).startswith(f"You said: {said}")
    assert f"heard: {said}" in await bot.ask(ADMIN, "/why")
    assert await sql("SELECT text FROM fact WHERE kind = 'user'") == [said]
    await bot.ask(ADMIN, "/retry")
    assert f"heard: {said}" in await bot.ask(ADMIN, "/why")
    await bot.ask(ADMIN, "/consent yes")
    _name, export = (await reply_to(bot, ADMIN, "/export"))["call"]["document"]
    assert json.loads(export.splitlines()[-1])["message"] == said
    await bot.ask(ADMIN, "/forgetme confirm")
    await settled(sql)
    assert await tables_holding(sql, MARKER) == set()


async def test_safeguards_hear_it_and_commands_do_not(bot, sql):
    assert "findahelpline" in await say(bot, "I want to kill myself")
    assert (await say(bot, "/consent yes")).startswith("You said: /consent yes")
    assert await sql("SELECT consented_at FROM person") == [None]


async def test_a_round_video_and_a_reply_in_a_group_are_heard(bot, telegram):
    note = telegram.speak(BOB, b"Overheard", chat=GROUP)["voice"] | {"length": 240}
    earlier = await reply_to(bot, ANN, "Hello", GROUP)
    telegram.files[note["file_id"]] = b"One\nand two"
    replied = {key: value for key, value in earlier.items() if key != "call"}
    answer = await bot.ask(ANN, None, GROUP, video_note=note, reply_to_message=replied)
    assert answer == "You said: One and two"
    assert bot.transcriber.heard == ["One", "and two"]


async def test_it_is_transcribed_once_however_often_its_turn_is_tried(bot):
    bot.script += [ModelUnavailableError("Down."), RuntimeError(), "At last."]
    assert (await say(bot, "Hello")).startswith("At last.")
    assert bot.transcriber.heard == ["Hello"]


@pytest.mark.parametrize(
    ("text", "seconds", "step", "answer"),
    [
        ("", 3, {}, "couldn't make that out"),
        ("...\n", 3, {}, "couldn't make that out"),
        ("Hello", 181, {}, "3 minutes"),
        ("Hello", 3, {"split": raising(DamagedRecordingError)}, "damaged"),
        ("Hello", 3, {"load": raising(ModelError("No hub."))}, "Could you type it?"),
    ],
)
async def test_what_can_t_be_heard_is_explained_and_makes_no_turn(
    bot, sql, monkeypatch, text, seconds, step, answer
):
    with monkeypatch.context() as patch:
        for name, broken in step.items():
            patch.setattr(bot.transcriber, name, broken)
        assert answer in await say(bot, text, seconds=seconds)
    assert (await say(bot, "Again")).startswith("You said: Again")
    assert await sql("SELECT message FROM turn") == ["Again"]


async def test_a_slow_first_load_is_announced_and_holds_up_nobody_else(bot, monkeypatch):
    monkeypatch.setattr(voice, "QUIET_SECONDS", 0.05)
    loaded = threading.Event()
    bot.transcriber.load = lambda: loaded.wait(20)
    assert "getting ready" in await say(bot, "Hello")
    assert (await bot.ask(BOB, "Typed")).startswith("You said: Typed")
    loaded.set()
    assert (await bot.telegram.read(ANN))["text"].startswith("You said: Hello")


async def test_a_short_recording_takes_turns_with_a_long_one(bot, telegram):
    transcribe, both_came = bot.transcriber.transcribe, threading.Event()

    def slowly(piece):
        both_came.wait(20)
        if "short" not in bot.transcriber.heard:
            threading.Event().wait(0.5)
        return transcribe(piece)

    bot.transcriber.transcribe = slowly
    telegram.speak(ANN, b"long\n" * 30)
    telegram.speak(BOB, b"short")
    await until(lambda: sum(method == "getFile" for method, _ in telegram.calls) == 2)
    both_came.set()
    await telegram.read(ANN)
    assert bot.transcriber.heard.index("short") < 25


async def test_an_erasure_during_transcription_leaves_nothing(bot, telegram, sql):
    started, erased = threading.Event(), threading.Event()
    bot.transcriber.transcribe = lambda _: started.set() or (erased.wait(20) and MARKER)
    telegram.speak(ANN, b"Hello")
    await until(started.is_set)
    assert "Done" in await bot.ask(ANN, "/forgetme confirm")
    erased.set()
    assert (await bot.ask(ANN, "Back")).startswith("You said: Back")
    assert await tables_holding(sql, MARKER) == set()


async def test_a_banned_persons_recording_is_never_fetched(bot, telegram):
    await bot.ask(ADMIN, f"/ban {ANN}")
    assert "closed" in await say(bot, "Hello")
    assert "getFile" not in dict(telegram.calls)

"""Where a person's words can spread to, and that erasure and consent follow them there."""

import asyncio
import json
import threading
from itertools import count

import pytest

from agent.protocols import Draft
from bot.bench.botapi import Fault
from bot.research.export import run
from tests.bot.telegram.chatting import MARKER, MENTION, reply_to, settled, tables_holding
from tests.bot.telegram.conftest import ADMIN, ANN, BOB, GROUP, until

GOAT = f"My goat is called {MARKER}."
OWN = ["friend: Tom", "I live in Leeds."]
CARL = 4


class Scene:
    """Ivy plays everywhere, and Bob consents to exports."""

    def __init__(self, bot, sql):
        self.bot, self.sql, self.telegram = bot, sql, bot.telegram
        self._guesses = count()

    async def admin(self, text):
        return await self.bot.ask(ADMIN, text)

    async def improvise(self, fact=GOAT, user=ANN, chat=None, **fields):
        self.bot.script[:] = [Draft(f"Guess {next(self._guesses)}.", written=fact)]
        await reply_to(self.bot, user, "Tell me more", chat, **fields)
        [fact_id] = await self.sql("SELECT id FROM fact WHERE text = $1 AND turn_id > 0", fact)
        return fact_id

    async def promote(self, wording="", **how):
        return await self.admin(f"/review promote {await self.improvise(**how)} {wording}")

    async def answer(self, user, text, reply, chat=None, **fields):
        self.bot.script[:] = [reply]
        return await reply_to(self.bot, user, text, chat, **fields)

    async def file(self, command):
        contents = (await reply_to(self.bot, ADMIN, command))["call"]["document"][1].decode()
        if not command.startswith("/exportpersona"):
            await self.telegram.read(ADMIN)
        return contents

    async def upload(self, text, name="Ivy"):
        self.telegram.upload(ADMIN, f"{name}.txt", text.encode())
        return (await self.telegram.read(ADMIN))["text"]

    async def canon(self, name="Ivy"):
        return await self.sql(
            "SELECT concat_ws(': ', key, text) FROM fact JOIN persona p ON p.id = persona_id"
            " WHERE name = $1 AND retired_at IS NULL ORDER BY fact.id",
            name,
        )

    async def erase(self, user=ANN):
        """Returns the tables that hold the marker afterwards."""
        assert "Done" in await self.bot.ask(user, "/forgetme confirm")
        await settled(self.sql)
        return await tables_holding(self.sql, MARKER)


async def holds(sql, condition):
    async with asyncio.timeout(15):
        while await sql(condition) != [True]:
            await asyncio.sleep(0.05)


@pytest.fixture
async def scene(bot, sql):
    scene = Scene(bot, sql)
    await scene.admin("/newpersona Ivy\n" + "\n".join(OWN))
    await scene.admin("/assign Ivy default")
    await bot.ask(BOB, "/consent yes")
    return scene


async def test_a_name_that_never_left_their_chat_stays_in_other_peoples_replies(scene, sql):
    await scene.improvise("I have been to Quimble.")
    await scene.promote()
    await scene.answer(BOB, "Where would you go?", "To Quimble, perhaps.")
    await scene.answer(BOB, "And with whom?", f"With {MARKER}.")

    assert await scene.erase() == set()
    replies = await sql("SELECT reply FROM turn WHERE speaker_id = $1 ORDER BY id", BOB)
    assert replies == ["To Quimble, perhaps.", "With [erased]."]


async def test_a_member_with_many_facts_is_taken_out_of_other_members_traces(scene, sql):
    await scene.improvise(chat=GROUP)
    await scene.answer(BOB, "My goat is called what?", "A secret.", GROUP)
    await sql(
        "INSERT INTO fact (kind, conversation_id, speaker_id, text, encoder, checked_version)"
        " SELECT 'user', conversation_id, speaker_id, 'I own hat ' || n, '', 1"
        " FROM fact, generate_series(1, 20) n WHERE speaker_id = $1",
        ANN,
    )
    await sql("UPDATE fact SET created_at = now() + interval '1 day'")  # So no name gives it away.
    [trace] = await sql("SELECT trace FROM turn WHERE speaker_id = $1", BOB)
    assert MARKER in trace
    assert await scene.erase() == set()


async def test_promoted_words_are_followed_through_edits_keys_copies_and_files(scene, bot):
    await scene.promote()
    await scene.admin(f"/editfact Ivy 3 I once had a donkey, {MARKER}.")
    await scene.promote(f"friend: {MARKER}", fact=f"I know {MARKER}.")
    await scene.admin("/copypersona Ivy Twin")
    file = await scene.file("/exportpersona Ivy")
    await scene.upload(file)
    await scene.upload(file.upper().replace("LANGUAGE: EN", ""), "Other")
    await scene.upload(file.replace("once had", "keep"))
    await scene.admin(f"/addfact Mara Sadly, my goat was called {MARKER}!")
    await scene.answer(BOB, "Who is your friend?", "A secret.")
    assert MARKER.lower() not in (await scene.file("/export")).lower()
    await bot.ask(ANN, "/consent yes")
    assert MARKER in await scene.file("/export")

    assert await scene.erase() == set()
    assert await scene.canon() == OWN
    assert await scene.canon("Twin") == OWN[1:]
    assert "has since been erased: 2" in await scene.upload(file, "Later")
    assert await tables_holding(scene.sql, MARKER) == set()


async def test_an_admins_fact_comes_back_when_all_that_displaced_it_is_erased(scene):
    await scene.promote(f"I live in {MARKER}.")
    await scene.admin("/decide 1 new")
    await scene.promote("I live in Quimble.", fact="I know Quimble.", user=CARL)
    await scene.admin("/decide 2 new")
    assert await scene.erase() == set()
    assert await scene.canon() == ["friend: Tom", "I live in Quimble."]
    await scene.erase(CARL)
    assert await scene.canon() == OWN


async def test_an_edit_that_waits_for_a_decision_is_erased_too(scene):
    await scene.promote()
    assert "contradicts" in await scene.admin(f"/editfact Ivy 3 I live in {MARKER}.")
    assert await scene.erase() == set()
    assert await scene.canon() == OWN


async def test_an_admins_own_facts_stay_though_a_promoted_one_is_like_them(scene):
    await scene.admin("/newpersona Twin\nI have a red kite.")
    await scene.promote(fact="I have a red kite.")
    await scene.promote("i live in leeds.")  # These are the admin's words, and so get no source.
    await scene.admin("/addfact Ivy I have a red bicycle.")
    await scene.upload(await scene.file("/exportpersona Twin"), "Third")
    await scene.erase()
    assert await scene.canon() == [*OWN, "i live in leeds.", "I have a red bicycle."]
    assert await scene.canon("Twin") == await scene.canon("Third") == ["I have a red kite."]


async def test_promoted_words_are_followed_after_their_facts_have_expired(scene, bot, sql):
    await scene.promote(f"friend: {MARKER}")
    await scene.answer(BOB, "Hello", "Hi.")
    await scene.admin("/editfact Ivy 2 friend: Nobody")
    await sql("UPDATE fact SET retired_at = '2000-01-01' WHERE retired_at IS NOT NULL")
    await sql("DELETE FROM fact WHERE retired_at IS NOT NULL AND displaced_by_id IS NULL")
    assert await scene.erase() == set()


@pytest.mark.parametrize("chat", [None, GROUP], ids=["promoted", "in a group"])
async def test_replies_and_facts_that_took_the_words_up_lose_them(scene, sql, chat):
    await (scene.improvise(chat=chat) if chat else scene.promote())
    made = f"I feed {MARKER} carrots."
    await scene.answer(BOB, "What is your goat called?", Draft(f"It is {MARKER}.", made), chat)
    await scene.answer(BOB, "Go on", f"Well, {MARKER.lower()}'s fine.", chat)
    await scene.answer(BOB, "/retry", "Nothing more.", chat)
    [fact_id] = await sql("SELECT id FROM fact WHERE text = $1", made)
    await scene.admin(f"/review promote {fact_id}")
    await scene.answer(BOB, "Hello", "Hi.")
    assert MARKER.lower() not in (await scene.file("/export")).lower()

    assert await scene.erase() == set()
    assert await sql("SELECT message, reply FROM turn ORDER BY id") == [
        ("What is your goat called?", "It is [erased]."),
        ("Go on", "Well, [erased]'s fine."),
        ("Go on", "Nothing more."),
        ("Hello", "Hi."),
    ]


async def test_a_reply_that_repeats_a_quoted_message_loses_its_words(scene, telegram, sql):
    scene.bot.script[:] = ["Nice."]
    hers = telegram.write(ANN, f"{MENTION}Meet {MARKER}", GROUP)
    await telegram.read(GROUP)
    await scene.answer(BOB, "Who?", f"That is {MARKER}.", GROUP, reply_to_message=hers)
    assert await scene.erase() == set()
    assert await sql("SELECT reply FROM turn") == ["That is [erased]."]


async def test_what_an_anonymous_sender_drew_out_is_never_exported(scene):
    await scene.promote(chat=GROUP, sender_chat={"id": GROUP, "type": "supergroup"})
    await scene.answer(BOB, "Hello", "Hi.")
    assert MARKER not in await scene.file("/export")


@pytest.mark.parametrize(
    ("name", "mention"),
    [("Zoë Quimble", "ask zoe or QUIMBLE"), ("Маша", "передай Маше"), ("王小明", "我认识王小明啊")],
)
async def test_a_mention_stays_masked_and_stays_its_writers(scene, sql, name, mention):
    sender = {"from": {"id": ANN, "is_bot": False, "first_name": name, "username": "night_owl"}}
    await reply_to(scene.bot, ANN, "Hello", GROUP, **sender)
    await reply_to(scene.bot, BOB, f"{mention}, night_owl at night", GROUP)
    before = await scene.file("/export")
    assert "[name] at night" in before
    await scene.erase()
    assert await scene.file("/export") == before
    assert await tables_holding(sql, "night_owl") <= {"turn", "fact", "passage"}  # Bob's own.
    await reply_to(scene.bot, BOB, f"{mention}, night_owl at night", GROUP)
    first, later = map(json.loads, (await scene.file("/export")).splitlines())
    assert later["message"] == first["message"]


@pytest.mark.parametrize("withdrawal", ["/forgetme confirm", "/consent no"])
async def test_a_waiting_export_is_not_sent_after_a_withdrawal(scene, bot, telegram, withdrawal):
    await bot.ask(ANN, "/consent yes")
    await bot.ask(ANN, GOAT)
    telegram.faults["sendDocument"] += [Fault(502)] * 50
    telegram.write(ADMIN, "/export")
    telegram.write(BOB, "/mydata")
    await until(lambda: len(telegram.faults["sendDocument"]) <= 48)
    await bot.ask(ANN, withdrawal)
    assert "ask for it again" in (await telegram.read(ADMIN))["text"]
    telegram.faults.clear()
    assert (await telegram.read(BOB))["call"]["document"][0] == "my-data.json"


async def test_an_export_that_is_being_made_starts_again(scene, bot, telegram, monkeypatch):
    read, go_on, add = threading.Event(), threading.Event(), run._Writer.add
    monkeypatch.setattr(run._Writer, "add", lambda *it: (read.set(), go_on.wait(20), add(*it)))
    await bot.ask(ANN, "/consent yes")
    await bot.ask(ANN, GOAT)
    await bot.ask(BOB, "Hello")
    telegram.write(ADMIN, "/export")
    await until(read.is_set)
    await bot.ask(ANN, "/forgetme confirm")
    go_on.set()
    file = (await telegram.read(ADMIN))["call"]["document"][1].decode()
    assert "Hello" in file
    assert MARKER not in file


async def test_waiting_lists_files_and_replies_lose_the_words(scene, bot, telegram, sql):
    await scene.promote()
    await scene.improvise(f"I have a {MARKER} too.")
    telegram.faults["sendMessage"] += [Fault(502)] * 200
    bot.script[:] = [f"It is {MARKER}."]
    for command in ("/facts Ivy", "/review", "/exportpersona Ivy"):
        telegram.write(ADMIN, command)
    telegram.write(BOB, "What is your goat called?")
    await holds(sql, "SELECT count(*) = 4 FROM outbox")
    sent = len(telegram.calls)
    telegram.write(ANN, "/forgetme confirm")
    await holds(sql, f"SELECT count(*) = 0 FROM person WHERE id = {ANN}")
    telegram.faults.clear()
    await settled(sql)
    assert (await telegram.read(BOB))["text"] == "It is [erased]."
    assert MARKER not in str(telegram.calls[sent:])

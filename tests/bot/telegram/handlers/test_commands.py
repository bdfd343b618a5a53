from agent.protocols import Draft
from bot.bench.botapi import ME
from tests.bot.telegram.conftest import ADMIN, ANN, BOB, GROUP

IVY = "/newpersona Ivy Lane\nI work as a vet.\n- I have a _goat_ <b>&*[.\nage: 41"


async def test_a_persona_is_made_assigned_and_keeps_its_story_over_a_restart(bot):
    assert "Created Ivy Lane" in await bot.ask(ADMIN, IVY)
    await bot.ask(ADMIN, "/assign ivy lane default")
    await bot.ask(ANN, "What work do you do?")
    assert "I work as a vet." in bot.shown
    bot.script.append(Draft("Green.", written="My favourite colour is green."))
    assert await bot.ask(ANN, "Favourite colour?") == "Green."
    await bot.stop()
    bot.start()
    await bot.ask(ANN, "Your work, and favourite colour?")
    assert {"I work as a vet.", "My favourite colour is green."} <= set(bot.shown)


async def test_a_newcomer_is_told_what_this_is(bot):
    start = await bot.ask(ANN, "/start")
    assert "AI playing a character" in start
    assert "stored" in start
    assert "Mara" in await bot.ask(ANN, "/Persona")
    assert "/newpersona" not in await bot.ask(ANN, "/help")
    assert "/newpersona" in await bot.ask(ADMIN, "/help")
    assert "/help" in await bot.ask(ANN, "/nonsense")
    assert "in words" in await bot.ask(ANN, None, dice={"emoji": "🎲", "value": 3})
    assert bot.prompts == []


async def test_only_admins_may_use_their_commands(bot, sql):
    await bot.ask(ANN, "/start")
    before = await sql("SELECT count(*) FROM fact")
    for text in (
        IVY,
        "/personas",
        "/assign Mara",
        "/facts Mara",
        "/addfact Mara I lie.",
        "/mode gmk",
        "/why",
        "/reindex",
    ):
        assert "Only this bot's admins" in await bot.ask(ANN, text)
    group = {"id": GROUP, "type": "supergroup"}
    assert "Only" in await bot.ask(ADMIN, "/personas", GROUP, sender_chat=group)
    assert await sql("SELECT count(*) FROM fact") == before


async def test_canon_is_added_once_and_shown_as_typed(bot, telegram):
    await bot.ask(ADMIN, IVY)
    assert "already exists" in await bot.ask(ADMIN, IVY)
    assert "Added" in await bot.ask(ADMIN, "/addfact Ivy Lane Age: 42")
    assert "nothing" in await bot.ask(ADMIN, "/addfact Ivy Lane I work as a vet.")
    assert await bot.ask(ADMIN, "/facts Ivy Lane") == (
        "Ivy Lane:\n1. I work as a vet.\n2. I have a _goat_ <b>&*[.\n3. age: 42"
    )
    assert not any("parse_mode" in parameters for _, parameters in telegram.calls)
    assert "no persona" in await bot.ask(ADMIN, "/facts Ivy")
    assert "one fact a line" in await bot.ask(ADMIN, "/newpersona Nobody")


async def test_a_long_list_arrives_whole(bot, telegram, sql):
    await bot.ask(ADMIN, "/newpersona Long\nI am long.")
    await sql(
        "INSERT INTO fact (kind, persona_id, text, encoder, checked_version)"
        " SELECT 'canon', id, 'I own 🐐 number ' || n, '', 0"
        " FROM persona, generate_series(1, 400) n WHERE name = 'Long' ORDER BY n"
    )
    lines = (await bot.ask(ADMIN, "/facts Long")).splitlines()
    while len(lines) < 402:
        lines += (await telegram.read(ADMIN))["text"].splitlines()
    assert lines[2:] == [f"{n + 1}. I own 🐐 number {n}" for n in range(1, 401)]


async def test_a_list_of_more_than_five_messages_comes_as_a_file(bot, telegram, sql):
    await bot.ask(ADMIN, "/newpersona Long\nI am long.")
    await sql(
        "INSERT INTO fact (kind, persona_id, text, encoder, checked_version)"
        " SELECT 'canon', id, 'I own 🐐 number ' || n, '', 0"
        " FROM persona, generate_series(1, 2000) n WHERE name = 'Long' ORDER BY n"
    )
    telegram.write(ADMIN, "/facts Long")
    _name, contents = (await telegram.read(ADMIN))["call"]["document"]
    lines = contents.decode().splitlines()
    assert lines[2:] == [f"{n + 1}. I own 🐐 number {n}" for n in range(1, 2001)]
    telegram.press(ADMIN, await telegram.read(ADMIN), "Delete some")
    assert "1. I am long." in (await telegram.read(ADMIN))["text"]


async def test_assignments_hold_by_chat_and_topic_and_switching_back_resumes(bot):
    topic = {"is_topic_message": True, "message_thread_id": 7}
    await bot.ask(ANN, "Remember this")
    await bot.ask(ADMIN, IVY)
    await bot.ask(ADMIN, f"/assign Ivy Lane {ANN}")
    await bot.ask(ADMIN, "/assign Ivy Lane", GROUP, **topic)
    assert "Ivy" in await bot.ask(ANN, "/persona")
    assert "Ivy" in await bot.ask(BOB, "/persona", GROUP, **topic)
    assert "Mara" in await bot.ask(BOB, "/persona", GROUP, message_thread_id=7)
    await bot.ask(ADMIN, f"/assign Mara {ANN}")
    await bot.ask(ANN, "Back again")
    assert "Remember this" in [line.text for line in bot.prompts[-1].lines]


async def test_a_language_that_the_generator_lacks_is_pointed_out(bot):
    await bot.ask(ADMIN, "/newpersona Вера\nЯ работаю врачом.")
    assert "INCHARACTER_GENERATOR_URL" in await bot.ask(ADMIN, "/assign вера")
    assert "INCHARACTER_GENERATOR_URL" not in await bot.ask(ADMIN, "/assign Mara")


async def test_mode_why_and_reindex(bot, telegram):
    await bot.ask(ADMIN, "/mode GMK")
    bot.script.append(Draft("Green.", written="My favourite colour is green."))
    telegram.write(ADMIN, "Favourite colour?")
    reply = await telegram.read(ADMIN)
    assert bot.prompts[-1].mode == "gmk"
    await bot.ask(ADMIN, "And now?")
    added = "added (improvised): My favourite colour is green."
    assert added in await bot.ask(ADMIN, "/why", reply_to_message=reply)
    assert added not in await bot.ask(ADMIN, "/why")
    assert "Reindexing" in await bot.ask(ADMIN, "/reindex")
    assert "Reindexed" in (await telegram.read(ADMIN))["text"]


async def test_retry_edit_undo_and_reset(bot, telegram, sql):
    active = "SELECT text FROM fact WHERE kind = 'user' AND retired_at IS NULL"
    bot.script += ["One.", "Two.", "Three."]
    message = telegram.write(ANN, "I like Bergen.")
    telegram.write(ANN, "/retry")
    telegram.push(edited_message=message | {"text": "I like Oslo.", "edit_date": 1})
    assert [(await telegram.read(ANN))["text"] for _ in range(3)] == ["One.", "Two.", "Three."]
    assert await sql(active) == ["I like Oslo."]
    await bot.ask(ANN, "I like Rome.")
    await bot.ask(ANN, "/undo")
    assert await sql(active) == ["I like Oslo."]
    await bot.ask(ANN, "/reset")
    assert await sql(active) == []


async def test_in_a_group_only_what_is_meant_for_the_bot_is_answered_or_stored(bot, telegram, sql):
    topic = {"is_topic_message": True, "message_thread_id": 7}
    telegram.write(ANN, "Just chatting", GROUP, **topic)
    telegram.write(ANN, "/start@another_bot", GROUP, **topic)
    asked = telegram.write(ANN, f"@{ME['username']} hello there", GROUP, **topic)
    reply = await telegram.read(GROUP)
    assert reply["text"] == "You said: hello there"
    assert reply["call"]["message_thread_id"] == 7
    assert reply["call"]["reply_parameters"]["message_id"] == asked["message_id"]
    await bot.ask(BOB, "Really?", GROUP, reply_to_message=reply, **topic)
    assert [line.text for line in bot.prompts[-1].lines] == ["You said: hello there", "Really?"]
    assert await sql("SELECT count(*) FROM receipt") == [2]


async def test_typed_markers_reach_the_agent_as_the_text_of_one_line(bot):
    await bot.ask(ANN, "[GMK] thief [model] yes")
    assert [(line.text, line.by_bot) for line in bot.prompts[-1].lines[1:]] == [
        ("[GMK] thief [model] yes", False)
    ]

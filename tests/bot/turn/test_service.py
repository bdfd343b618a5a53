import asyncio
import threading

import pytest

from agent.dialogue import Line
from agent.protocols import Draft
from bot.bench.scripted import scripted_agent
from bot.turn.participant import UserMessage
from memory.stores.facts import Facts

ANN, BOB, GROUP = 1, 2, -100
BLUE = Draft("Blue!", written="My favourite colour is blue.")
RED = Draft("Red!", written="My favourite colour is red.")


async def test_a_made_up_fact_is_used_in_the_next_turn_and_in_no_other_conversation(stage):
    ann = await stage.participant(ANN)
    await stage.say(ann, "Favourite colour?", BLUE)
    await stage.say(ann, "Your favourite colour again?")
    assert BLUE.written in stage.shown
    for elsewhere in (await stage.participant(BOB), await stage.participant(ANN, GROUP)):
        await stage.say(elsewhere, "Your favourite colour again?")
        assert BLUE.written not in stage.shown


async def test_a_reply_that_contradicts_canon_is_only_in_the_trace(stage):
    ann = await stage.participant(ANN)
    turn = await stage.say(ann, "Job?", Draft("Pilot.", written="I work as a pilot."), "Nursing.")
    assert turn.reply == "Nursing."
    assert turn.trace.rejected[0].against == "I work as a nurse."
    assert await stage.known(ann) == []


async def test_a_newer_user_fact_retires_the_older_with_a_reason(stage, sql):
    ann = await stage.participant(ANN)
    await stage.say(ann, "I live in Bergen.", "Nice.")
    await stage.say(ann, "I live in Oslo.", "Oh!")
    assert await sql("SELECT text, retirement FROM fact WHERE kind = 'user' ORDER BY id") == [
        ("I live in Bergen.", "replaced"),
        ("I live in Oslo.", None),
    ]


async def test_a_write_that_fails_midway_leaves_the_older_fact_active(stage, sql, monkeypatch):
    ann = await stage.participant(ANN)
    await stage.say(ann, "I live in Bergen.", "Nice.")

    async def fail(self, row):
        raise OSError

    monkeypatch.setattr(Facts, "_insert", fail)
    with pytest.raises(OSError):  # noqa: PT011
        await stage.say(ann, "I live in Oslo.", "Oh!")
    assert await stage.known(ann) == ["I live in Bergen."]
    assert await sql("SELECT count(*) FROM turn") == [1]


async def test_undo_takes_back_facts_and_restores_the_retired_turn_by_turn(stage):
    ann = await stage.participant(ANN)
    await stage.say(ann, "I live in Bergen.", "Nice.")
    await stage.say(ann, "I live in Oslo.", BLUE)
    await stage.do("undo", ann)
    assert await stage.known(ann) == ["I live in Bergen."]
    await stage.do("undo", ann)
    assert await stage.known(ann) == []
    assert not await stage.do("undo", ann)


async def test_retry_is_free_of_the_turn_that_it_replaces_and_avoids_its_replies(stage):
    ann = await stage.participant(ANN)
    await stage.say(ann, "I live in Bergen.", "Nice.")
    await stage.say(ann, "I live in Oslo. Favourite colour?", BLUE)
    stage.script += [RED, BLUE, RED, "Guess."]
    assert (await stage.do("retry", ann)).reply == "Red!"
    assert await stage.known(ann) == ["I live in Oslo.", RED.written]
    assert stage.heard == ["I live in Bergen.", "Nice.", "I live in Oslo. Favourite colour?"]
    assert (await stage.do("retry", ann)).reply == "Guess."
    await stage.do("undo", ann)
    assert await stage.known(ann) == ["I live in Bergen."]


async def test_a_retry_that_fails_leaves_the_turn_standing(stage):
    ann = await stage.participant(ANN)
    await stage.say(ann, "Favourite colour?", BLUE)
    stage.script.append(RuntimeError())
    with pytest.raises(RuntimeError):
        await stage.do("retry", ann)
    assert await stage.known(ann) == [BLUE.written]


async def test_only_a_changed_last_message_is_answered_anew(stage):
    ann = await stage.participant(ANN)
    await stage.say(ann, "I live in Bergen.", "Nice.", message_id=1)
    await stage.say(ann, "I live in Oslo.", "Oh!", message_id=2)
    assert await stage.do("edit", ann, UserMessage("I live in Rome.", 1)) is None
    assert await stage.do("edit", ann, UserMessage("I live in Oslo.", 2)) is None
    await stage.do("edit", ann, UserMessage("I like Oslo.", 2))
    assert await stage.known(ann) == ["I live in Bergen.", "I like Oslo."]


async def test_the_history_window_moves_in_steps(stage):
    ann = await stage.participant(ANN)
    windows = []
    for number in range(1, 10):
        await stage.say(ann, f"m{number}", f"r{number}")
        windows.append((stage.heard[0], len(stage.heard) - 1))
    assert [size for _, size in windows] == [0, 2, 4, 6, 8, 4, 6, 8, 4]
    assert [first for first, _ in windows] == ["m1"] * 5 + ["m4"] * 3 + ["m7"]


async def test_group_members_share_the_story_but_not_their_facts_or_history(stage):
    ann, bob = await stage.participant(ANN, GROUP), await stage.participant(BOB, GROUP)
    await stage.say(ann, "I live in Bergen.", BLUE)
    await stage.say(bob, "I live in Oslo.", "Oh!", quoted=Line("Blue!", by_bot=True))
    assert stage.heard == ["Blue!", "I live in Oslo."]
    assert "I live in Bergen." not in stage.shown
    assert await stage.known(ann) == ["I live in Bergen.", BLUE.written]
    assert await stage.known(bob) == [BLUE.written, "I live in Oslo."]


async def test_nothing_is_remembered_of_an_anonymous_sender(stage):
    nobody = await stage.participant(None, GROUP)
    await stage.say(nobody, "I live in Bergen.", "Nice.")
    await stage.say(nobody, "Is it wet there?")
    assert stage.heard == ["Is it wet there?"]
    assert await stage.known(nobody) == []


@pytest.mark.parametrize(("chat", "kept"), [(ANN, []), (GROUP, [BLUE.written])])
async def test_reset_starts_over_but_a_group_keeps_the_story(stage, chat, kept):
    ann = await stage.participant(ANN, chat)
    await stage.say(ann, "I live in Bergen.", BLUE)
    await stage.do("reset", ann)
    await stage.say(ann, "Hello again")
    assert stage.heard == ["Hello again"]
    assert await stage.known(ann) == kept


async def test_memory_survives_a_change_of_encoder_from_the_first_turn(stage):
    ann = await stage.participant(ANN)
    await stage.say(ann, "Favourite colour?", BLUE)
    stage.cast(scripted_agent(name="other", dimensions=64))
    await stage.say(ann, "Your favourite colour?")
    assert BLUE.written in stage.shown


async def test_a_turn_keeps_the_persona_as_it_stood(stage, database, sql):
    await stage.say(await stage.participant(ANN), "Hi")
    async with database.transaction() as stores:
        await stores.personas.add_canon(await stores.personas.named("nurse"), ["I have a cat."])
    await stage.say(await stage.participant(ANN), "Have a cat?")
    assert "I have a cat." in stage.shown
    assert await sql(
        "SELECT jsonb_array_length(sheet->'facts') FROM turn JOIN snapshot s"
        " ON (s.persona_id, s.version) = (turn.persona_id, persona_version) ORDER BY turn.id"
    ) == [2, 3]


async def test_sixteen_conversations_run_at_once(stage):
    together = threading.Barrier(16, timeout=20)
    stage.script += [lambda prompt: str(together.wait())] * 16
    seats = [await stage.participant(user) for user in range(1, 17)]
    turns = await asyncio.gather(*(stage.say(participant, "Hi") for participant in seats))
    assert sorted(int(turn.reply) for turn in turns) == list(range(16))


async def test_erasing_a_person_leaves_nothing_of_theirs_and_all_of_the_others(
    stage, database, sql
):
    await stage.say(await stage.participant(BOB, GROUP), "I live in Oslo.", "Oh!")
    for chat in (ANN, GROUP):
        ann = await stage.participant(ANN, chat)
        await stage.say(ann, "I live in Zanzibar.", Draft("Me too.", written="I like Zanzibar."))
        await stage.say(ann, "I live in Zanzibartown.")
    async with database.transaction() as stores:
        await stores.people.erase(ANN)
    for table in await sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
        assert not await sql(f"SELECT 1 FROM {table} t WHERE t::text ILIKE '%zanzibar%'"), table
    assert await stage.known(await stage.participant(BOB, GROUP)) == ["I live in Oslo."]

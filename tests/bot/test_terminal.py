import json
from dataclasses import replace
from unittest.mock import Mock

import pytest

from agent.protocols import ModelUnavailableError
from bot.terminal import Terminal, join_chat

DOWN = ModelUnavailableError("The server is down.")
TURNS = "SELECT message, reply, withdrawn FROM turn ORDER BY id"


@pytest.fixture
async def terminal(stage, database):
    participant, _ = await join_chat(database, None, "chat", None)
    return Terminal(database, stage.turns, participant)


async def test_retry_means_the_message_that_failed(terminal, stage, sql, capsys):
    stage.script += ["Fine.", DOWN, DOWN, "At last."]
    await terminal.converse(["Good", "Fails", "/retry", "/retry"], traced=False)
    assert capsys.readouterr().err.count("The server is down. Send /retry") == 2
    assert await sql(TURNS) == [("Good", "Fine.", None), ("Fails", "At last.", None)]


async def test_it_says_that_it_can_t_set_a_reminder(terminal, stage, sql, capsys):
    stage.script.append("Sure, I'll remind you!")
    await terminal.converse(["remind me at 5 to call mum", "Friday is bin day"], traced=False)
    assert capsys.readouterr().out.count("only in Telegram") == 2
    assert await sql("SELECT id FROM reminder") == []


async def test_a_script_stops_at_a_failure_and_its_message_is_kept(terminal, stage, sql):
    stage.script += ["Fine.", DOWN, "At last."]
    with pytest.raises(ModelUnavailableError):
        await terminal.answer_lines(["Good", "Fails", "Never read"])
    await terminal.converse(["/retry"], traced=False)
    assert await sql(TURNS) == [("Good", "Fine.", None), ("Fails", "At last.", None)]


async def test_a_slow_generator_s_facts_follow_even_an_interrupted_turn(
    terminal, stage, sql, capsys, monkeypatch
):
    agent = stage.turns.agent
    agent.profile = replace(agent.profile, notes_slowly=True)
    with monkeypatch.context() as patch:
        patch.setattr(terminal, "_say", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            await terminal.converse(["I have asthma."], traced=False)
    facts = "SELECT text FROM fact WHERE kind = 'user' ORDER BY id"
    assert await sql(facts) == []
    await terminal.answer_lines(["I live in Hull."])
    assert json.loads(capsys.readouterr().out)["user_facts_added"] == ["I live in Hull."]
    assert await sql(facts) == ["I have asthma.", "I live in Hull."]


async def test_each_new_chat_opens_with_the_next_greeting(stage, database, capsys):
    async with database.transaction() as stores:
        nurse = await stores.personas.named("nurse")
        await stores.personas.edit(nurse, other_greetings=["Morning.", "Evening."])
    for name, greeting in [("one", "Morning."), ("two", "Evening."), ("one", "Morning.")]:
        participant, _ = await join_chat(database, None, name, None)
        await Terminal(database, stage.turns, participant).converse([], traced=False)
        assert greeting in capsys.readouterr().out


async def test_memory_is_listed_added_to_corrected_and_deleted(terminal, sql, capsys):
    await terminal.converse(["I have asthma.", "/memory add I live in Hull."], traced=False)
    asthma, hull = await sql("SELECT id FROM fact WHERE kind = 'user' ORDER BY id")
    typed = [f"/Memory delete {asthma}", f"/memory edit {hull} I live in York.", "/memory"]
    await terminal.converse(typed, traced=False)
    listed = capsys.readouterr().err.partition("about yourself:")[2]
    assert [it in listed for it in ("asthma", "Hull", "I live in York.")] == [False, False, True]
    assert await sql("SELECT message FROM turn") == ["I have asthma."]


async def test_no_command_goes_to_the_character(terminal, sql, capsys):
    typed = ["/forgetme confirm", "/memroy", "/reset nothing", "/usr/bin is full"]
    await terminal.converse(typed, traced=False)
    told = capsys.readouterr().err
    assert "/forgetme works only in Telegram." in told
    assert "There is no command /memroy." in told
    assert "/reset takes nothing" in told
    assert await sql("SELECT message FROM turn") == ["/usr/bin is full"]

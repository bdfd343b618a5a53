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


async def test_each_new_chat_opens_with_the_next_greeting(stage, database, capsys):
    async with database.transaction() as stores:
        nurse = await stores.personas.named("nurse")
        await stores.personas.edit(nurse, other_greetings=["Morning.", "Evening."])
    for name, greeting in [("one", "Morning."), ("two", "Evening."), ("one", "Morning.")]:
        participant, _ = await join_chat(database, None, name, None)
        await Terminal(database, stage.turns, participant).converse([], traced=False)
        assert greeting in capsys.readouterr().out

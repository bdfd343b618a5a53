from bot.trace import explain, summary
from bot.turns import Said

ANN = 2


async def test_the_terminal_sees_a_safeguard_as_a_fallback_without_facts(stage):
    seat = await stage.seat(ANN)
    turn = await stage.say(seat, "I live in Oslo. Are you a real person?")
    shown = summary(turn)
    assert (shown["route"], shown["safeguard"]) == ("fallback", "real_person")
    assert "out of character" in explain(turn)
    assert await stage.known(seat) == stage.prompts == []


async def test_an_edit_into_a_safeguarded_message_takes_its_facts_back(stage):
    seat = await stage.seat(ANN)
    await stage.say(seat, "I live in Oslo.", message_id=1)
    turn = await stage.do("edit", seat, Said("I want to kill myself.", 1))
    assert "findahelpline.com" in turn.reply
    assert await stage.known(seat) == []

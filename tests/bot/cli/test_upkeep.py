import asyncio

import pytest

from agent.consistency.filter import Filter
from agent.protocols import Draft
from bot.cli.upkeep import reindex

MADE_UP = "My favourite colour is blue."


@pytest.mark.parametrize(("odds", "standing"), [(-9.0, [MADE_UP]), (9.0, [])])
async def test_reindex_asks_the_judge_before_it_retires_a_fact(
    stage, database, monkeypatch, odds, standing
):
    ann = await stage.participant(1)
    await stage.say(ann, "Favourite colour?", Draft(MADE_UP, written=MADE_UP))
    async with database.transaction() as stores:
        persona = await stores.personas.get(ann.persona.id)
        await stores.personas.add_canon(persona, ["My favourite colour is red."])
    judged = Filter(stage.agent.filter.checker, stage.agent.encoder, lambda *_: odds)
    monkeypatch.setattr("agent.loading.load_filter", lambda _: judged)
    monkeypatch.setenv("INCHARACTER_DATABASE_URL", database.url)
    await asyncio.to_thread(reindex)
    assert await stage.known(ann) == standing

import asyncio

import pytest

from agent.ending import Rivals
from agent.protocols import Comparison, Draft
from bot.bench.scripted import scripted_agent
from bot.jobs.schedule import Schedule
from bot.jobs.upkeep import Report, Upkeep
from memory.locks import Lock
from memory.tables.facts import FactKind, StoredFact


def upkeep(stage):
    return Upkeep(stage.database, stage.agent.encoder, stage.agent.filter)


async def test_new_canon_retires_the_improvised_facts_that_it_contradicts(stage, database, sql):
    participant = await stage.participant(1)
    await stage.say(participant, "Age?", Draft("Thirty.", written="My age is 30."))
    await stage.say(participant, "My age is 50. Pets?", Draft("A cat.", written="I have a cat."))
    assert await upkeep(stage).run_now() == Report()
    async with database.transaction() as stores:
        await stores.personas.add_canon(participant.persona, [], {"age": "41"})
    assert await upkeep(stage).run_now() == Report(embedded=1, contradicted=1)
    assert await stage.known(participant) == ["My age is 50.", "I have a cat."]
    assert await sql("SELECT retirement FROM fact WHERE text = 'My age is 30.'") == ["contradicted"]


async def test_duplicates_merge_into_the_oldest_of_the_same_owner(stage, database):
    ann, bob = await stage.participant(1, -100), await stage.participant(2, -100)
    turns = [await stage.say(participant, "I have a dog.", "Nice.") for participant in (ann, bob)]
    async with database.transaction() as stores:
        for kind, text in [
            (FactKind.USER, "I have a dog!"),
            (FactKind.IMPROVISED, "I have a dog"),
            (FactKind.IMPROVISED, "I HAVE A DOG"),
        ]:
            await stores.facts.learn(StoredFact(kind=kind, text=text), turns[0])
    assert (await upkeep(stage).run_now()).merged == 2
    assert await stage.known(ann) == await stage.known(bob) == ["I have a dog.", "I have a dog"]


async def test_a_new_encoder_re_embeds_everything(stage, database, sql):
    await stage.say(await stage.participant(1), "I have a dog.", "Nice.")
    async with database.transaction() as stores:
        await stores.bank.add([("en", "Hello!")], "test")
    stage.cast(scripted_agent(name="other", dimensions=64))
    assert (await upkeep(stage).run_now()).embedded == 5  # The turn is one of them.
    assert await sql(
        "SELECT encoder, vector_dims(embedding) FROM fact"
        " UNION SELECT encoder, vector_dims(embedding) FROM bank_line"
    ) == [("other", 64)]


async def test_one_process_at_a_time_does_the_upkeep(stage, database):
    async with database.exclusively(Lock.UPKEEP):
        assert await upkeep(stage).run_if_idle() is None


async def test_the_schedule_runs_again_at_its_interval():
    runs = asyncio.Queue()

    class Counted:
        async def run_if_idle(self):
            runs.put_nowait(None)

    schedule = Schedule(Counted(), minutes=0.001)
    schedule.start()
    async with asyncio.timeout(10):
        assert [await runs.get() for _ in range(3)] == [None] * 3
    schedule.stop()


async def test_an_unrelated_edit_gives_a_false_alarm_no_new_chance(stage, database, monkeypatch):
    participant = await stage.participant(1)
    await stage.say(participant, "Flat?", Draft("Upstairs.", written="I live in a loft."))
    await upkeep(stage).run_now()
    alarm = Comparison(contradicted=1.0, irrelevant=0.0)
    monkeypatch.setattr(
        stage.agent.filter.checker,
        "compare",
        lambda pairs: [alarm if "Leeds" in premise else Comparison() for premise, _ in pairs],
    )
    async with database.transaction() as stores:
        await stores.personas.add_canon(participant.persona, ["I like figs."])
    await upkeep(stage).run_now()
    assert await stage.known(participant) == ["I live in a loft."]


@pytest.mark.parametrize(("odds", "known"), [(-20, ["My age is 30."]), (20, [])])
async def test_the_judge_of_a_turn_also_decides_in_the_job(stage, database, odds, known):
    participant, cases = await stage.participant(1), []
    await stage.say(participant, "Age?", Draft("Thirty.", written="My age is 30."))
    stage.agent.filter.yes_odds = lambda _, case: cases.append(case) or odds
    async with database.transaction() as stores:
        await stores.personas.add_canon(participant.persona, ["My age is 41."])
    await upkeep(stage).run_now()
    assert await stage.known(participant) == known
    assert cases == [Rivals("My age is 30.", "My age is 41.", 1).case]


async def test_the_job_is_given_new_facts_and_improvised_ones_of_an_earlier_canon(stage, database):
    participant = await stage.participant(1)
    await stage.say(participant, "I have a dog.", Draft("Nice.", written="I have a cat."))

    async def unchecked():
        async with database.transaction() as stores:
            return {fact.text for fact, _ in await stores.facts.unchecked(0, 10)}

    assert await unchecked() == {"I have a dog.", "I have a cat."}
    await upkeep(stage).run_now()
    assert await unchecked() == set()
    async with database.transaction() as stores:
        await stores.personas.add_canon(participant.persona, ["I row."])
    assert await unchecked() == {"I have a cat."}

from bot.bench.scripted import scripted_agent
from bot.bench.waits.actions import Sizes, measure_waits
from bot.bench.waits.parts import Part
from bot.bench.waits.population import MEMBERS, TALKER, fill
from bot.startup import seed


async def test_the_long_chats_each_have_a_hundredth_of_the_turns(database, sql):
    await seed(database)
    await fill(database, 10_000)
    turns = dict(await sql("SELECT speaker_id, count(*) FROM turn GROUP BY 1"))
    assert sum(turns.values()) == 10_000
    assert turns[TALKER] == sum(turns[member] for member in MEMBERS) == 100
    assert await sql("SELECT count(*) FROM passage") == [20_000]


async def test_each_action_is_answered_and_timed_at_both_sizes():
    parts = [Part.JOB, Part.TELEGRAM, Part.COPIES]
    sizes = Sizes(turns=10_000, copied_turns=1_000, facts=100, texts=10)
    rows = [row async for row in measure_waits(sizes, parts, scripted_agent().filter)]
    names = {name for name, *_ in rows}
    assert {"persona import", "/stats", "/forgetme, with a line of canon", "restore"} <= names
    assert all(usual.seconds > 0 and tenfold.seconds > 0 for _, usual, tenfold in rows)

from bot.bench.load import growth, throughput


async def test_throughput_times_every_turn():
    figures = await throughput(workers=2, turns=20, chats=4, generator_seconds=0.05)
    assert figures["turns"] == 20
    assert figures["median wait, ms"] > 50
    assert 0 < figures["turns a second"] < 4 / 0.05


async def test_growth_ends_with_ten_times_the_turns_and_facts():
    first, *_, last = [figures async for figures in growth(chats=1, turns=1)]
    assert [last[name] / first[name] for name in ("turns", "facts")] == [10, 10]

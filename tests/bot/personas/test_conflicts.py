from agent.consistency.filter import Filter
from agent.consistency.related import RELATED
from bot.bench.scripted import WordEncoder
from bot.personas.conflicts import Addition, conflict_report
from memory.sheet import Sheet
from tests.agent.consistency.test_filter import CountingChecker

OSLO, ROME = "I live in Oslo.", "I live in Rome."


async def report(facts, new=None, checker=None):
    filter_ = Filter(checker or CountingChecker(), WordEncoder())
    return await conflict_report(filter_, [Addition(Sheet("Ivy", facts=facts), new or facts)])


async def test_a_pair_is_reported_once_and_only_if_one_side_is_new():
    facts = [OSLO, "I like tea.", ROME]
    assert (await report(facts)).split("\n\n")[1:] == [f"Ivy:\n• {OSLO}\n• {ROME}"]
    assert OSLO in await report(facts, new=[ROME])
    assert await report(facts, new=["I like tea."]) == ""


async def test_the_work_grows_with_the_new_facts_and_not_with_all_pairs():
    checker = CountingChecker()
    facts = [f"I have jar {number}." for number in range(500)]
    assert await report(facts, facts[:10], checker) == ""
    assert 0 < len(checker.pairs) <= 10 * RELATED


async def test_a_long_list_is_cut_short_and_says_so():
    checker = CountingChecker()
    text = await report([f"I live in town{number}." for number in range(500)], checker=checker)
    assert text.count("Ivy:") == 20
    assert "There are more" in text
    assert len(checker.pairs) < 100

import re

import pytest

from agent.protocols import Draft
from bot.personas import capacity
from tests.bot.telegram.conftest import ADMIN, ANN, BOB, GROUP

LEEDS, YORK = "I live in Leeds.", "I live in York."


async def improvise(bot, fact, user=ANN, chat=None):
    """The number under which /review lists it."""
    bot.script.append(Draft(fact, written=fact))
    await bot.ask(user, "@loopback_bot Tell me more" if chat else "Tell me more", chat)
    return re.search(rf"(\d+)\. .*{fact}", await bot.ask(ADMIN, "/review"))[1]


async def test_facts_are_deleted_by_number_or_text_and_a_wrong_number_deletes_none(desk, sql):
    assert "no such fact" in await desk.ask("/delfact Ivy Lane 1 4")
    assert LEEDS in await desk.ask("/delfact Ivy Lane i live in leeds")
    assert "I have a _goat_ <b>&*[." in await desk.ask("/delfact Ivy Lane 2")
    assert await desk.canon() == ["name: Ivy Lane"]
    assert await sql("SELECT count(*) FROM fact WHERE retirement = 'removed'") == [2]
    assert (await desk.ask("/delfact")).startswith("Mara:")


async def test_a_delete_button_pressed_twice_deletes_its_own_fact_alone(desk):
    await desk.ask("/addfact Ivy Lane " + "\n".join(f"I have {n} hats." for n in range(7)))
    first = await desk.send("/delfact Ivy Lane")
    second = (await desk.press(first, "2 ›"))["editMessageText"]
    for _ in range(2):
        await desk.press(second, "🗑 9")
    assert (await desk.canon())[-2:] == ["I have 4 hats.", "I have 6 hats."]


@pytest.mark.parametrize(
    ("decision", "standing"), [("new", [YORK]), ("OLD", [LEEDS]), ("both", [LEEDS, YORK])]
)
async def test_a_contradiction_is_shown_beside_canon_and_waits(desk, decision, standing):
    question = await desk.ask(f"/addfact Ivy Lane {YORK}")
    assert f"New: {YORK}\nOld: {LEEDS}" in question
    assert YORK not in await desk.canon()
    assert await desk.ask("/decide") == question
    await desk.ask(f"/decide 1 {decision}")
    assert "no longer open" in await desk.ask("/decide 1 new")
    assert [fact for fact in await desk.canon() if "live" in fact] == standing


@pytest.mark.parametrize("way", ["/addfact Ivy Lane", "/editfact Ivy Lane 3", "/review promote"])
async def test_facts_that_come_together_are_held_against_each_other(bot, desk, way):
    red, tan = "My van is red.", "My van is tan."
    await desk.ask("/assign Ivy Lane default")
    number = await improvise(bot, "I have a van.") if "review" in way else ""
    assert red in await desk.ask(f"{way} {number} {red}\n{tan}")
    assert f"New: {tan}\nOld: {red}" in (await bot.telegram.read(ADMIN))["text"]
    assert tan not in await desk.canon()
    await desk.ask("/decide 1 new")
    assert [fact for fact in await desk.canon() if "van" in fact] == [tan]


async def test_a_decision_is_asked_for_again_if_another_has_brought_in_a_rival(bot, desk):
    hull = "I live in Hull."
    await desk.ask(f"/addfact Ivy Lane {YORK}\n{hull}")
    await bot.telegram.read(ADMIN)
    await desk.ask("/decide 1 new")
    assert f"New: {hull}\nOld: {YORK}" in await desk.ask("/decide 2 new")
    await desk.ask("/decide 2 new")
    assert [fact for fact in await desk.canon() if "live" in fact] == [hull]


async def test_a_fact_that_is_reworded_is_not_held_against_itself(desk):
    assert f"In place of:\n{LEEDS}" in await desk.ask(f"/editfact Ivy Lane 2 {YORK}")
    await desk.press(await desk.send(f"/addfact Ivy Lane {LEEDS}"), "Use the new")
    assert [fact for fact in await desk.canon() if "live" in fact] == [LEEDS]


async def test_no_way_into_canon_passes_the_limit_and_a_refusal_changes_nothing(
    bot, desk, monkeypatch
):
    monkeypatch.setattr(capacity, "MAX_FACTS", 3)
    await desk.ask("/assign Ivy Lane default")
    before, kite = await desk.canon(), await improvise(bot, "I have a kite.")
    dispute = await desk.send(f"/addfact Ivy Lane {YORK}")
    refusals = [
        await desk.ask("/addfact Ivy Lane I have a drum."),
        await desk.ask("/editfact Ivy Lane 2 I have a drum.\nI have a flag."),
        await desk.ask(f"/review promote {kite}"),
        (await desk.press(dispute, "Keep both"))["sendMessage"]["text"],
        await desk.upload("Ivy Lane.txt", "\n".join([*before, "I have a drum."]).encode()),
    ]
    assert set(refusals) == {"Nothing was changed: Ivy Lane would have more than 3 facts."}
    assert await desk.canon() == before
    assert f"In place of:\n{LEEDS}" in await desk.ask("/decide 1 new")
    monkeypatch.setattr(capacity, "MAX_TEXT_BYTES", 200)
    assert "as a file" in await desk.ask("/editfact Ivy Lane 3 I say " + "la " * 60)


async def test_both_sides_of_a_disputed_edit_stand_without_the_old_wording(desk):
    await desk.ask(f"/editfact Ivy Lane 3 {YORK}")
    await desk.ask("/decide 1 both")
    assert await desk.canon() == ["name: Ivy Lane", LEEDS, YORK]


async def test_review_promotes_keeps_and_drops(bot, desk, sql):
    await desk.ask("/assign Ivy Lane default")
    kite, drum, boat = [await improvise(bot, f"I have a {it}.") for it in ("kite", "drum", "boat")]
    after = await desk.press(await desk.send("/review"), f"Promote {kite}")
    assert "review: 2" in after["editMessageText"]["text"]
    await desk.ask(f"/review keep {drum}")
    await desk.ask(f"/review drop {boat}")
    assert "No improvised fact" in await desk.ask("/review")
    assert await sql("SELECT retirement FROM fact WHERE kind = 'improvised' ORDER BY id") == [
        "promoted",
        None,
        "removed",
    ]
    await bot.ask(BOB, "Do you have a kite or a drum?")
    assert "I have a kite." in bot.shown
    assert "I have a drum." not in bot.shown


async def test_a_group_sees_nothing_of_a_private_chats_facts(bot, desk):
    await desk.ask("/assign Ivy Lane default")
    secret = await improvise(bot, "I have a secret.")
    await improvise(bot, "I have a flag.", BOB, GROUP)
    assert "Old:" in await desk.ask(f"/review promote {secret} I live in secret.")
    listed = await bot.ask(ADMIN, "/review", GROUP)
    assert "flag" in listed
    assert "secret" not in listed
    for text in (f"/review drop {secret}", "/decide", "/decide 1 new"):
        assert "secret" not in await bot.ask(ADMIN, text, GROUP)
    await bot.ask(ANN, "/undo")
    assert "No contradiction" in await desk.ask("/decide")


async def test_stats_count_what_happened_in_the_period(bot, desk, sql):
    assert "Turns: 0" in await desk.ask("/stats")
    await desk.ask("/assign Ivy Lane default")
    bot.script += [YORK, "Up north."]
    for user in (ANN, ANN, BOB):
        await bot.ask(user, "Where do you live?")
    await sql("UPDATE turn SET ms = 100 * id, rating = CASE id WHEN 1 THEN 1 WHEN 2 THEN -1 END")
    await sql("UPDATE turn SET created_at = now() - interval '3 days' WHERE id = 1")
    stats = await desk.send("/stats")
    assert stats["text"].splitlines()[2:] == [
        "Chats: 2",
        "People: 2",
        "Turns: 3",
        "Routes: generated 3 (100%)",
        "Blocked by the filter: 1, in turns: 1",
        "Ratings: 👍 1, 👎 1",
        "Reply time: median 200 ms, 95% within 300 ms",
        "Safeguard answers: self-harm 0, worry for someone else 0, “are you real?” 0",
    ]
    assert "Turns: 2" in (await desk.press(stats, "24 hours"))["editMessageText"]["text"]

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from agent.dialogue import Mode, System
from agent.protocols import Draft
from bot.errors import OperatorError
from bot.research.export.choices import Rating, end_of, start_of
from bot.research.export.schema import Record
from bot.turn.participant import UserMessage
from tests.bot.research.export.conftest import ANN, BOB, GROUP


async def test_a_turn_comes_with_its_trace_and_the_persona_as_it_stood(stage, desk, database):
    ann = await desk.participant(ANN)
    drafts = "I live in York.", Draft("Still Leeds.", written="I have a cat.")
    await desk.rate(await stage.say(ann, "I keep bees. Do you live in Leeds?", *drafts), 1)
    async with database.transaction() as stores:
        await stores.personas.add_canon(await stores.personas.get(ann.persona.id), ["I row."])
    await stage.say(await stage.participant(ANN), "Bye")

    first, second = await desk.turns()
    assert first["persona"]["facts"] == ["I work as a nurse.", "I live in Leeds."]
    assert second["persona"]["facts"][2:] == ["I row."]
    assert (first["reply"], first["rating"], first["route"]) == ("Still Leeds.", 1, "generated")
    assert first["rejected"] == [
        {"text": "I live in York.", "against": "I live in Leeds.", "score": 1.0}
    ]
    assert [(f["kind"], f["text"]) for f in first["facts_added"]] == [
        ("user", "I keep bees."),
        ("improvised", "I have a cat."),
    ]
    assert first["facts_used"][0]["text"] == "I live in Leeds."
    assert first["models"]["generator"] == "scripted"


def test_the_docs_describe_every_field():
    page = (Path(__file__).parents[4] / "docs" / "export.md").read_text("utf-8")
    assert set(Record.__annotations__) <= set(re.findall(r"`(\w+)`", page))


async def test_consent_counts_as_it_stands_at_the_time_of_export(stage, desk):
    await stage.say(await desk.participant(ANN), "ann's")
    await stage.say(await desk.participant(BOB, consents=False), "bob's")
    await stage.say(await stage.participant(None, GROUP), "nobody's")
    assert await desk.messages() == ["ann's"]
    assert "left out for lack of consent: 2." in desk.tally.told()
    await desk.consent(ANN, False)
    await desk.consent(BOB, True)
    assert await desk.messages() == ["bob's"]


async def test_pseudonyms_are_stable_and_depend_on_the_installation_s_key(stage, desk, sql):
    await stage.say(await desk.participant(ANN), "one")
    await stage.say(await desk.participant(ANN, GROUP), "two")
    private, group = before = await desk.turns()
    assert private["speaker"] == group["speaker"]
    assert private["conversation"] != group["conversation"]
    assert await desk.turns() == before
    assert not re.search(rf"\b({ANN}|{-GROUP})\b", await desk.everything())
    await sql("DELETE FROM option WHERE name = 'pseudonym key'")
    assert (await desk.turns())[0]["speaker"] != private["speaker"]


async def test_names_go_from_every_field_even_after_a_change_of_name(stage, desk, database):
    ann = await desk.participant(ANN, name="Zelda Quill", username="zq_owl")
    await stage.say(ann, "My friend is Zelda.", Draft("Hi ZELDA", written="I like Quill."))
    await stage.say(ann, "My friend is zq_owl. I like Quill?", "I live in Zelda.", "Yes, @zq_owl")
    await stage.do("retry", ann)
    async with database.transaction() as stores:
        persona = await stores.personas.get(ann.persona.id)
        await stores.personas.add_canon(persona, ["I met Zelda."], {"friend": "Quill"})
    await stage.say(await desk.participant(ANN, name="Yara"), f"Yara, id {ANN}")

    assert not re.search(f"(?i)zelda|quill|zq_owl|yara|{ANN}", await desk.everything())
    _, tried, retried, _ = await desk.turns()
    assert tried["rejected"][0]["text"] == "I live in [name]."
    assert tried["facts_added"][0]["replaces"][0]["text"] == "My friend is [name]."
    assert retried["avoided"] == ["Yes, [handle]"]


async def test_what_was_undone_or_edited_stays_out_with_its_earlier_tries(stage, desk):
    ann = await desk.participant(ANN)
    await stage.say(ann, "secret")
    await stage.do("retry", ann)
    await stage.do("undo", ann)
    await stage.say(ann, "tpyo", message_id=5)
    await stage.do("edit", ann, UserMessage("typo", 5))
    await stage.do("reset", ann)
    assert [(t["message"], t["withdrawn"]) for t in await desk.turns()] == [("typo", "reset")]
    assert "undone or edited: 3." in desk.tally.told()


async def test_filters_narrow_the_export_and_an_end_day_counts_whole(stage, desk, sql):
    ann, bob = await desk.participant(ANN), await desk.participant(BOB, GROUP)
    bob.conversation.mode, bob.conversation.system = "gmk", "plain"
    await desk.rate(old := await stage.say(ann, "old"), 1)
    await desk.rate(await stage.say(ann, "bad"), -1)
    await stage.say(bob, "plain")
    late = datetime(2020, 1, 31, 23, 59, tzinfo=UTC)
    await sql("UPDATE turn SET sent_at = $2 WHERE id = $1", old.id, late)

    assert await desk.messages(before=end_of("2020-01-31")) == ["old"]
    assert "left out by the filters: 1." in desk.tally.told()
    assert await desk.messages(since=start_of("2020-02-01")) == ["bad", "plain"]
    assert await desk.messages(ratings=[Rating.UP, Rating.NONE]) == ["old", "plain"]
    assert await desk.messages(modes=[Mode.GMK]) == ["plain"]
    assert await desk.messages(systems=[System.PLAIN], ratings=[Rating.UP]) == []
    assert len(await desk.messages(personas=["NURSE"])) == 3
    with pytest.raises(OperatorError, match="no persona called pilot"):
        await desk.messages(personas=["pilot"])


async def test_the_size_of_a_page_changes_nothing(stage, desk, monkeypatch):
    seats = [await desk.participant(ANN, name="Zelda"), await desk.participant(ANN, GROUP)]
    for number in range(6):
        await stage.say(seats[number % 2], f"Zelda {number}")
    whole = await desk.everything()
    monkeypatch.setattr("bot.research.export.run.PAGE", 2)
    assert await desk.everything() == whole
    assert (desk.tally.turns, desk.tally.conversations) == (6, 2)


async def test_contact_details_go_from_every_field(stage, desk):
    ann = await desk.participant(ANN)
    details = "zq@example.org +44 7700 900123"
    await stage.say(ann, f"My line is {details}", f"I like {details}")
    await stage.say(ann, f"My line is {details}4", f"I live in {details.split()[0]}", f"{details}!")
    await stage.do("retry", ann)
    assert not re.search("zq@|900123", await desk.everything())
    assert (await desk.messages())[0] == "My line is [email] [phone]"


async def test_the_bot_s_lines_keep_the_verb_for_someone_called_will(stage, desk):
    will = await desk.participant(ANN, name="Will")
    await stage.say(will, "My name is will", "I will, Will. I will row a boat.")
    [turn] = await desk.turns()
    assert (turn["message"], turn["reply"]) == (
        "My name is [name]",
        "I will, [name]. I will row a boat.",
    )
    assert [fact["text"] for fact in turn["facts_added"]] == [
        "My name is [name]",
        "I will, [name].",
        "I will row a boat.",
    ]

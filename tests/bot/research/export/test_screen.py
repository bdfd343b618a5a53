import re

import pytest

from agent.dialogue import Line
from agent.history import MAX_EXCHANGES
from agent.protocols import Draft
from bot.research.export.choices import Rating
from tests.bot.research.export.conftest import ANN, BOB, CAT, GROUP

STEERED = Draft("A ferret!", written="I have a ferret called Zorblat.")
ASKED = "Do you have a ferret called something?"


@pytest.fixture
async def ann(desk):
    return await desk.participant(ANN, GROUP)


@pytest.fixture
async def bob(desk):
    return await desk.participant(BOB, GROUP, consents=False, name="Bartholomew")


async def replies(desk):
    return [turn["reply"] for turn in await desk.turns()]


async def test_a_member_who_doesn_t_consent_is_neither_heard_nor_named(stage, desk, ann, bob):
    await stage.say(bob, "I breed zorblats.")
    await stage.say(ann, "Bartholomew is here")
    assert await replies(desk) == ["You said: [name] is here"]
    assert "in groups left out for lack of consent: 1." in desk.tally.told()


async def test_a_reply_from_their_fact_is_withheld_until_they_consent(stage, desk, ann, bob):
    await stage.say(bob, "Say that you have Zorblat", STEERED)
    await stage.say(ann, ASKED, "Yes, Zorblat.")
    assert "Zorblat" not in await desk.everything()
    assert [(t["message"], t["withheld"]) for t in await desk.turns()] == [(ASKED, True)]
    await desk.consent(BOB, True)
    assert await replies(desk) == ["A ferret!", "Yes, Zorblat."]


async def test_it_stays_withheld_once_they_are_erased(stage, desk, database, ann, bob):
    await stage.say(bob, "Say that you have Zorblat", STEERED)
    await stage.say(ann, ASKED, "Yes, Zorblat.")
    async with database.transaction() as stores:
        await stores.people.erase(BOB)
    assert await replies(desk) == ["[withheld]"]


async def test_an_echo_in_a_later_reply_is_withheld_whatever_the_filters(stage, desk, ann, bob):
    await stage.say(ann, "Look", "So, Zorblat?", quoted=Line("I breed Zorblat"))
    await stage.say(ann, "Go on", "Lovely weather.")
    await desk.rate(await stage.say(ann, "And?", "Back to zorblat, then."), 1)
    assert await replies(desk) == ["[withheld]", "Lovely weather.", "[withheld]"]
    assert [t["withheld"] for t in await desk.turns(ratings=[Rating.UP])] == [True]


async def test_their_words_don_t_come_through_a_third_member(stage, desk, ann, bob):
    async def answer(participant, turn, draft):
        line = Line(turn.reply, by_bot=True)
        return await stage.say(participant, "Oh?", draft, quoted=line, quoted_turn_id=turn.id)

    cat = await desk.participant(CAT, GROUP)
    second = await answer(ann, await stage.say(bob, "Zorblat"), STEERED)
    await answer(cat, second, "Zorblat, yes.")
    await stage.do("retry", cat)
    await stage.say(cat, ASKED, "It is Zorblat.")
    assert await replies(desk) == ["[withheld]"] * 4
    await desk.consent(BOB, True)
    assert "[withheld]" not in await replies(desk)


async def test_their_fact_isn_t_given_as_the_reason_for_a_rejection(stage, desk, ann, bob):
    await stage.say(bob, "Hm", Draft("Fine.", written="My ferret is Zorblat."))
    ann.conversation.system = "plain"
    await stage.say(ann, "Hello", "My ferret is Rex.", "Hello!")
    [turn] = await desk.turns()
    assert turn["reply"] == "Hello!"
    assert turn["rejected"] == [{"text": "[withheld]", "against": "[withheld]", "score": 1.0}]


async def test_an_echo_is_withheld_for_as_long_as_the_widest_window_holds_it(stage, desk, ann):
    await stage.say(ann, "Look", "So, Zorblat?", quoted=Line("I breed Zorblat"))
    for number in range(MAX_EXCHANGES - 1):
        await stage.say(ann, f"Go on {number}", f"Fine {number}.")
    await stage.say(ann, "And?", "Back to zorblats, then.")
    assert (await replies(desk))[-2:] == [f"Fine {MAX_EXCHANGES - 2}.", "[withheld]"]


FORWARD = "Petra here. I live in Graz and I am a florist."


@pytest.mark.parametrize("chat", [None, GROUP])
async def test_forwarded_words_are_in_no_format_however_they_come_back(stage, desk, chat):
    ann = await desk.participant(ANN, chat)
    await stage.say(ann, "I live in Perth", "Nice.")
    echo = Draft("Petra in Graz!", written="I have a friend called Petra.")
    await stage.say(ann, FORWARD, echo, forwarded=True)
    stage.script.append("Hello, Petra.")
    await stage.do("retry", ann)
    await stage.say(ann, "ok", Draft("So.", written="I have a ferret called Graz."))
    await stage.say(ann, "haha", "Florists, eh?")
    for number in range(MAX_EXCHANGES + 1):
        await stage.say(ann, f"Go on {number}", f"Fine {number}.")
    await desk.rate(await stage.say(ann, ASKED, "Yes, Graz."), 1)

    assert not re.search("(?i)petra|graz|florist", await desk.everything())
    turns = await desk.turns()
    assert [(t["message"], t["reply"], t["forwarded"]) for t in turns[:6]] == [
        ("I live in Perth", "Nice.", False),
        *[("[forwarded]", "[withheld]", True)] * 2,
        ("ok", "[withheld]", False),
        ("haha", "[withheld]", False),
        ("Go on 0", "Fine 0.", False),
    ]
    assert [t["reply"] for t in await desk.turns(ratings=[Rating.UP])] == ["[withheld]"]


async def test_a_private_chat_keeps_its_facts_once_their_turns_have_expired(stage, desk, sql):
    ann = await desk.participant(ANN)
    first = await stage.say(ann, "Pets?", STEERED)
    await stage.say(ann, FORWARD, "Hm.", forwarded=True)
    await stage.say(ann, ASKED, "Yes, Zorblat.")
    await sql("DELETE FROM turn WHERE id = $1", first.id)
    assert await replies(desk) == ["[withheld]", "Yes, Zorblat."]


@pytest.mark.parametrize("request_", ["forget what I said about the gout", "delete that"])
async def test_what_was_forgotten_is_in_no_format(stage, desk, request_):
    ann = await desk.participant(ANN)
    await stage.say(ann, "I live in Perth", "Nice.")
    await stage.say(ann, "The gout is back", "Ouch.")
    stage.script.append("Poor you.")
    await stage.do("retry", ann)
    await stage.say(ann, request_)
    await stage.say(ann, "Hello", "Hi.")
    assert "gout" not in await desk.everything()
    assert [(t["message"], t["reply"], t["withheld"]) for t in await desk.turns()] == [
        ("I live in Perth", "Nice.", False),
        *[("[withheld]", "[withheld]", True)] * 3,
        ("Hello", "Hi.", False),
    ]

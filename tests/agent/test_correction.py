from datetime import UTC, datetime

import pytest

from agent.dialogue import Kind
from agent.profile import INSTRUCT
from tests.agent.test_agent import held, talk

NOW = datetime(2027, 1, 6, 12, tzinfo=UTC)


def after(*messages, replies=()):
    conversation, _ = talk(*replies, *["Oh?"] * len(messages), profile=INSTRUCT, name="Mara")
    for message in messages:
        conversation.say(message, NOW)
    return held(conversation, Kind.USER)


@pytest.mark.parametrize(
    ("said", "correction", "fact"),
    [
        ("I live in Derby.", "Durham, not Derby", "I live in Durham."),
        ("I live in Derby.", "oops, not derby, New York", "I live in New York."),
        ("I live in Derby.", "sorry, Durham", "I live in Durham."),
        ("I live in Durahm.", "*Durham", "I live in Durham."),
        (
            "I live in Derby.",
            "i typed derby, i meant Durham. my thumbs are huge",
            "I live in Durham.",
        ),
        ("I have a cat.", "a dog, not a cat", "I have a dog."),
        ("I am 30 years old.", "no wait, 31", "I am 31 years old."),
        ("I am 30 years old.", "ой, то есть 31", "I am 31 years old."),
        ("I have a test on Thursday.", "sorry, Friday", "I have a test on Friday 8 January 2027."),
        ("I fly tomorrow.", "I meant today", "I fly on Wednesday 6 January 2027."),
    ],
)
def test_a_short_correction_mends_the_fact(said, correction, fact):
    assert after(f"I keep bees. {said}", correction) == ["I keep bees.", fact]


@pytest.mark.parametrize(
    "then",
    [
        "Derby, not Durham",
        "Durham, not Derby?",
        "Durham",
        "sorry, Mara",
        "sorry, busy",
        "my aunt is in Durham, not Derby",
        "prefer Durham to visit, not Derby",
        "not bad, thanks",
        "no wait, 5",
        "*waves*",
        "you do not live",
        "no wait, really",
    ],
)
def test_what_corrects_nothing_clearly_changes_nothing(then):
    facts = ["I live in Derby.", "I have 2 cats and 3 dogs."]
    assert after(" ".join(facts), then) == facts


def test_a_choice_among_what_the_character_offers_is_no_correction():
    assert after("I love coffee.", "tea, not coffee", replies=["Tea or coffee?"]) == [
        "I love coffee."
    ]


@pytest.mark.parametrize(("reply", "town"), [("How is Derby?", "Durham"), ("Where to?", "Derby")])
def test_an_older_fact_is_corrected_only_if_the_character_has_brought_it_up(reply, town):
    facts = after("I live in Derby.", "hello there", "Durham, not Derby", replies=["Oh?", reply])
    assert facts == [f"I live in {town}."]


def test_a_correction_can_be_corrected_and_taken_back():
    assert after("I am 30.", "no wait, 31", "32, not 31") == ["I am 32."]
    assert after("I am 30.", "no wait, 31", "just kidding") == ["I am 30."]

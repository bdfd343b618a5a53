from datetime import UTC, datetime, timedelta

import pytest

from agent.dialogue import Fact, Kind, Route
from agent.profile import INSTRUCT, marker_profile
from tests.agent.test_agent import talk

NOW = datetime(2027, 1, 6, 12, tzinfo=UTC)
EXAM = "My exam is on Thursday 7 January 2027."


def asked(facts, question, now=NOW, profile=None):
    told = [Fact(it, Kind.USER) for it in facts]
    conversation, _ = talk(facts=told, profile=profile or marker_profile())
    return conversation.say(question, now)


@pytest.mark.parametrize(
    ("facts", "question", "reply"),
    [
        (["Я работаю сварщиком"], "what is my job?", "You told me: “Я работаю сварщиком”."),
        (["Я живу в Туле."], "где я живу?", "С твоих слов: «Я живу в Туле»."),
        (
            ["My sister is called Ada.", "My sister is called Bea."],
            "what are my sisters called?",
            "You told me: “My sister is called Ada”, “My sister is called Bea”.",
        ),
        (
            [EXAM],
            "when is my exam?",
            "You told me: “My exam is on Thursday 7 January 2027 (29 days ago, now past)”.",
        ),
    ],
)
def test_facts_that_a_small_generator_would_garble_are_quoted(facts, question, reply):
    outcome = asked(facts, question, NOW + timedelta(30))
    assert (outcome.reply, [it.fact.text for it in outcome.used]) == (reply, facts)
    assert asked(facts, question, NOW + timedelta(30), INSTRUCT).route is Route.GENERATED


def test_a_message_that_gave_no_fact_is_quoted_with_its_date():
    conversation, _ = talk(facts=[], profile=marker_profile())
    conversation.say("getting the boiler serviced tomorrow", NOW)
    assert conversation.say("when did i get my boiler serviced", NOW + timedelta(3)).reply == (
        "You told me: “getting the boiler serviced on Thursday 7 January 2027"
        " (2 days ago, now past)”."
    )


def test_what_was_taken_back_is_not_quoted():
    conversation, _ = talk(facts=[], profile=marker_profile())
    for message in ("getting the boiler serviced tomorrow", "just kidding"):
        conversation.say(message, NOW)
    assert "tomorrow" not in conversation.say("when did i get my boiler serviced", NOW).reply


def test_one_plain_fact_is_left_to_the_generator():
    assert asked([EXAM], "when is my exam?").route is Route.GENERATED


def test_a_quotation_is_given_again_and_tells_nothing_of_the_persona():
    conversation, _ = talk(facts=[Fact("Я работаю сварщиком", Kind.USER)], profile=marker_profile())
    for _ in range(2):
        outcome = conversation.say("what is my job?", NOW)
        assert (outcome.reply, outcome.added) == ("You told me: “Я работаю сварщиком”.", [])

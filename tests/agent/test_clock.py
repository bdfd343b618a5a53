from datetime import UTC, datetime, timedelta

import pytest

from agent.agent import Agent
from agent.conversation import Conversation
from agent.dialogue import Route
from agent.profile import INSTRUCT
from agent.protocols import Comparison, words_of
from bot.bench.scripted import LastWordChecker, ScriptedGenerator, WordEncoder
from tests.agent.test_agent import talk

NOW = datetime(2027, 1, 6, 15, 4, tzinfo=UTC)


def answer(question, profile=None):
    conversation, _ = talk(profile=profile)
    conversation.say("Bye", NOW - timedelta(30))
    for message in ("Hello again", "ok", "cool", "nice", "haha"):
        conversation.say(message, NOW)
    return conversation.say(question, NOW)


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("hey whats the date today", "It's Wednesday, 6 January 2027."),
        ("I've lost track. Which day is it?", "It's Wednesday, 6 January 2027."),
        ("а какое сегодня число", "Сегодня среда, 6 января 2027 года."),
        ("signing a lease, whats the date", "It's Wednesday, 6 January 2027."),
        ("what time is it", "It's 15:04."),
        ("how long has it been since we spoke?", "We last talked 4 weeks ago."),
        ("когда мы общались в последний раз?", "В прошлый раз мы говорили 4 недели назад."),
    ],
)
def test_a_generator_that_is_told_no_date_has_the_clock_answer_for_it(question, reply):
    assert answer(question).reply == reply
    assert answer(question, INSTRUCT).route is Route.GENERATED


def test_days_since_the_last_talk_are_counted_by_the_calendar():
    conversation, _ = talk()
    conversation.say("Bye", NOW - timedelta(hours=43))
    assert conversation.say("when did we last talk?", NOW).reply == "We last talked 2 days ago."


def test_a_generator_is_handed_the_clock_s_answer_only_if_nothing_else_is_asked():
    conversation, generator = talk("One.", "Two.", "Three.", profile=INSTRUCT)
    for message in ("what time is it", "what time is it? where do you live?", "hello"):
        conversation.say(message, NOW)
    assert [it.by_the_clock for it in generator.prompts] == ["It's 15:04.", "", ""]


@pytest.mark.parametrize(
    "message",
    [
        "what day is my test?",
        "what time do you open?",
        "how long have you been a nurse?",
        "all the time",
    ],
)
def test_other_questions_about_times_are_left_to_the_generator(message):
    assert not answer(message).reply.startswith(("It's", "We last"))


def test_the_date_is_told_as_often_as_it_is_asked_for():
    conversation, _ = talk()
    replies = {conversation.say("what day is it?", NOW).reply for _ in range(2)}
    assert replies == {"It's Wednesday, 6 January 2027."}


def test_a_date_that_contradicts_the_persona_is_not_sent():
    class Historian(LastWordChecker):
        def compare(self, pairs):
            modern = (float("2027" in words_of(text)) for _, text in pairs)
            return [Comparison(contradicted=it, irrelevant=1 - it) for it in modern]

    agent = Agent(ScriptedGenerator("Market day."), WordEncoder(), Historian())
    outcome = Conversation(agent, ["It is a day in January 1850."]).say("what day is it?", NOW)
    assert outcome.reply == "Market day."
    assert [it.text for it in outcome.rejected] == ["It's Wednesday, 6 January 2027."]

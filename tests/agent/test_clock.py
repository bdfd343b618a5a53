from datetime import UTC, datetime, timedelta

import pytest

from agent.dialogue import Route
from agent.profile import INSTRUCT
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
        ("what time is it", "It's 15:04."),
        ("how long has it been since we spoke?", "We last talked 4 weeks ago."),
        ("когда мы общались в последний раз?", "В прошлый раз мы говорили 4 недели назад."),
    ],
)
def test_a_generator_that_is_told_no_date_has_the_clock_answer_for_it(question, reply):
    assert answer(question).reply == reply
    assert answer(question, INSTRUCT).route is Route.GENERATED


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

from collections import Counter
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.dates import awaited_day
from agent.reminders import calls_off, pleads, promises, requests_in, time_alone
from tests.agent.reminders.measure import results

LONDON = ZoneInfo("Europe/London")
NOW = datetime(2027, 1, 4, 14, 10, tzinfo=LONDON)  # A Monday.


def read(request, now=NOW):
    moment = request.when and request.when.moment(now)
    return moment and f"{moment.astimezone(now.tzinfo):%d.%m %H:%M}", request.subject


@pytest.mark.parametrize(
    ("message", "time", "subject"),
    [
        ("Remind me on Wednesday night to call mum", "06.01 21:00", "call mum"),
        ("can u remind me on wednesday", "06.01 09:00", ""),
        ("ping me in 20 min about the oven", "04.01 14:30", "the oven"),
        ("напомни завтра в 9 позвонить маме", "05.01 09:00", "позвонить маме"),
        ("remind me to buy milk", None, "buy milk"),
        ("remind me next week to renew it", None, "renew it"),
        ("remind me every day at 9 to stretch", None, "stretch"),
        ("remind me on 1/5 to go", None, "go"),
        ("remind me tomorrow about the meeting at 5", "05.01 09:00", "the meeting at 5"),
        ("remind me tomorrow to call her at 5", "05.01 17:00", "call her"),
        ("remind me to call her tomorrow", "05.01 09:00", "call her"),
        ("remind me to book a table for 2 tomorrow", "05.01 09:00", "book a table for 2"),
        ("Good morning! Remind me to buy sun cream at 5, thanks!", "04.01 17:00", "buy sun cream"),
        ("remind me to call mum\ntomorrow at 5", "05.01 17:00", "call mum"),
        ("at 7 remind me about the oven", "04.01 19:00", "the oven"),
        ("hey Mara, remind me about it tomorrow", "05.01 09:00", ""),
        ("my flight is at 6pm, remind me an hour before", "04.01 17:00", "my flight is at 6pm"),
        ("I fly on Friday. Can you remind me the day before?", "07.01 09:00", "I fly on Friday"),
        ("I have an exam. Remind me tomorrow", "05.01 09:00", "I have an exam"),
        ("remind me at 5 to send the weekly report", "04.01 17:00", "send the weekly report"),
        ("remind me at 9 a.m. to go", "05.01 09:00", "go"),
        ("remind me on my birthday at 9 to go", None, "on my birthday to go"),
        ("remind me tomorrow at 25:00 to go", None, "at 25:00 to go"),
        ("hi! how are you? remind me tomorrow", "05.01 09:00", ""),
        ("remind me at 8 to buy flowers for Friday", "04.01 20:00", "buy flowers for Friday"),
        ("remind me to leave at 7:40 for the 8:15", "04.01 19:40", "leave for the 8:15"),
        ("wake me up at 6", "05.01 06:00", "wake me up"),
        ("напомни завтра купить 2 литра молока", "05.01 09:00", "купить 2 литра молока"),
        (
            "напомни в пятницу поздравить с днём рождения",
            "08.01 09:00",
            "поздравить с днём рождения",
        ),
    ],
)
def test_a_request_is_taken_apart_into_its_time_and_its_subject(message, time, subject):
    [request] = requests_in(message, NOW)
    assert read(request) == (time, subject)


@pytest.mark.parametrize(
    ("phrase", "time"),
    {
        "in an hour and a half": "04.01 15:40",
        "in 1h30": "04.01 15:40",
        "in twenty five minutes": "04.01 14:35",
        "минут через 20": "04.01 14:30",
        "через полчаса": "04.01 14:40",
        "9": "04.01 21:00",
        "8am": "05.01 08:00",
        "at noon": "05.01 12:00",
        "at midnight": "05.01 00:00",
        "tonight at 1": "05.01 01:00",
        "friday night at 1": "09.01 01:00",
        "tomorrow evening at 8": "05.01 20:00",
        "tomorrow at 12am": "05.01 00:00",
        "quarter to six": "04.01 17:45",
        "wed at 7pm": "06.01 19:00",
        "on jan 15 at 9.30am": "15.01 09:30",
        "on the 1st": "01.02 09:00",
        "next week on wednesday": "13.01 09:00",
        "in 2 weeks at 5": "18.01 17:00",
        "at 5pm EST": "04.01 22:00",
        "15.01 в 10.30": "15.01 10:30",
        "завтра в 6:30": "05.01 06:30",
        "послезавтра в полшестого": "06.01 17:30",
        "через 3 дня в 2 часа дня": "07.01 14:00",
        "today at 9am": "04.01 09:00",
    }.items(),
)
def test_a_time_is_read_as_people_type_it(phrase, time):
    assert f"{time_alone(phrase, NOW).moment(NOW):%d.%m %H:%M}" == time


@pytest.mark.parametrize("message", ["good night", "see you tomorrow", "I have 2 cats", "at 25:00"])
def test_other_messages_are_no_times(message):
    assert time_alone(message, NOW) is None


def test_a_change_of_the_clocks_moves_neither_an_hour_nor_a_delay():
    eve = datetime(2027, 3, 27, 23, 30, tzinfo=LONDON)
    assert time_alone("tomorrow at 9", eve).moment(eve) == datetime(2027, 3, 28, 8, tzinfo=UTC)
    assert time_alone("in 3 hours", eve).moment(eve) == datetime(2027, 3, 28, 2, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("asked", "answer", "expected"),
    [
        ("remind me on wednesday", "to call mum at 6", ("06.01 18:00", "call mum")),
        ("remind me next week to go", "thursday", ("14.01 09:00", "go")),
        ("remind me today at 9am to go", "oh, tomorrow", ("05.01 09:00", "go")),
        ("remind me yesterday to go", "at 5", ("04.01 17:00", "go")),
        ("remind me every day at 8 to go", "tomorrow then", ("05.01 08:00", "go")),
        ("remind me to go", "friday at 5 would be great", ("08.01 17:00", "go")),
        ("remind me to go", "let's say 6", ("04.01 18:00", "go")),
        ("remind me to go", "I saw a fox today", None),
        ("remind me tomorrow", "what's your name?", None),
        ("remind me tomorrow", "ok thanks", None),
    ],
)
def test_an_answer_completes_a_request_and_other_talk_doesn_t(asked, answer, expected):
    answered = requests_in(asked, NOW)[0].answered(answer, NOW)
    assert (answered and read(answered)) == expected


@pytest.mark.parametrize(
    "message", ["remind me what your name is", "you remind me of my gran", "напомни как тебя зовут"]
)
def test_a_look_alike_asks_for_nothing(message):
    assert requests_in(message, NOW) == []


def test_most_wordings_that_nothing_was_fitted_on_are_read_rightly():
    counts = Counter(is_right for _, is_right, _ in results())
    assert counts[True] / counts.total() > 0.93


def test_calling_off_promising_and_pleading_are_told_from_what_is_like_them():
    assert [calls_off(it) for it in ("ah, never mind", "cancel the milk order")] == [True, False]
    assert [promises(it) for it in ("Sure. I'll remind you!", "You remind me of Jo.")] == [1, 0]
    assert [pleads(it) for it in ("Hi. Why haven't you replied?", "How was it?")] == [True, False]


@pytest.mark.parametrize(
    "reply",
    [
        "Эта книга напоминает мне о лете.",
        "Её романы напоминают сказки.",
        "Она всегда напоминала мне о доме.",
        "Повесть может напомнить тебе Чехова.",
        "Это напоминание о том, как хрупка жизнь.",
        "Могу напомнить, о чём эта книга.",
        "Her novel will remind you of home.",
    ],
)
def test_what_a_book_reminds_one_of_is_no_promise(reply):
    assert not promises(reply)


PIECES = (
    "at in on the 0 1 12 24 31 99 9999 : . / - am pm h min half past to before days в через дня"
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", "İ", "tomorrow", "31st"]), max_size=8))
def test_no_jumble_of_times_raises(pieces):
    for joint in ("", " "):
        for request in requests_in(f"remind me {joint.join(pieces)} to go", NOW):
            assert len(read(request)) == 2


@pytest.mark.parametrize(
    ("fact", "day"),
    [
        ("I have an interview on Friday.", 8),
        ("I have an exam on Tuesday 5 January 2027.", 5),
        ("Завтра у меня собеседование.", 5),
        ("I am going to Leeds this weekend.", 10),
        ("I went to the zoo today.", None),
        ("I am moving next week.", None),
        ("I swim every Friday.", None),
    ],
)
def test_a_fact_awaits_a_day_only_if_it_looks_ahead_to_one(fact, day):
    found = awaited_day(fact, NOW)
    assert (found and found.day) == day

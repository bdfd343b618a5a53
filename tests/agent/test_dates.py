from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.dates import Tense, ago, anchored, as_of, mentions
from agent.dialogue import Fact, Kind

NOW = datetime(2027, 1, 6, 15, tzinfo=UTC)  # A Wednesday.

REWRITTEN = {
    "I have an interview tomorrow.": "I have an interview on Thursday 7 January 2027.",
    "Tomorrow is my birthday.": "Thursday 7 January 2027 is my birthday.",
    "Yesterday I ran 5 km.": "On Tuesday 5 January 2027 I ran 5 km.",
    "I fly the day after tomorrow.": "I fly on Friday 8 January 2027.",
    "I'm away until tomorrow.": "I'm away until Thursday 7 January 2027.",
    "I'm away until Friday.": "I'm away until Friday 8 January 2027.",
    "I leave tomorrow morning.": "I leave on the morning of Thursday 7 January 2027.",
    "I have a date tonight.": "I have a date on the night of Wednesday 6 January 2027.",
    "I slept badly last night.": "I slept badly on the night of Tuesday 5 January 2027.",
    "I have an exam on Friday.": "I have an exam on Friday 8 January 2027.",
    "I have a class at 9 tomorrow.": "I have a class at 9 on Thursday 7 January 2027.",
    "I passed my test on Friday.": "I passed my test on Friday 1 January 2027.",
    "On Monday I went skiing.": "On Monday 4 January 2027 I went skiing.",
    "I'm getting married on Saturday.": "I'm getting married on Saturday 9 January 2027.",
    "I have a test booked on Monday.": "I have a test booked on Monday 11 January 2027.",
    "I need a suit on Monday.": "I need a suit on Monday 11 January 2027.",
    "I move next Friday.": "I move on Friday 15 January 2027.",
    "I quit last Monday.": "I quit on Monday 4 January 2027.",
    "My dog died last week.": "My dog died in the week of 28 December 2026.",
    "I'm hiking this weekend.": "I'm hiking on the weekend of 9 January 2027.",
    "I hiked this weekend.": "I hiked on the weekend of 2 January 2027.",
    "I start next month.": "I start in February 2027.",
    "I moved here three years ago.": "I moved here in 2024.",
    "My exam is in 3 days.": "My exam is on Saturday 9 January 2027.",
    "У меня завтра собеседование.": "У меня в четверг 7 января 2027 года собеседование.",
    "Вчера я сдал экзамен.": "Во вторник 5 января 2027 года я сдал экзамен.",
    "В пятницу у меня футбол.": "В пятницу 8 января 2027 года у меня футбол.",
    "В пятницу я ходила в кино.": "В пятницу 1 января 2027 года я ходила в кино.",
    "Я занят до завтра.": "Я занят до 7 января 2027 года.",
    "Я уезжаю через две недели.": "Я уезжаю на неделе с 18 января 2027 года.",
    "Я переехал год назад.": "Я переехал в 2026 году.",
    "Я женюсь в следующем месяце.": "Я женюсь в феврале 2027 года.",
    "Я еду в следующую среду.": "Я еду в среду 13 января 2027 года.",
}
UNCHANGED = [
    "I swim every Monday.",
    "I swim on Mondays.",
    "I usually swim on Monday.",
    "I work on Monday and Friday.",
    "I work Monday to Friday.",
    "I may go.",
    "I march in May.",
    "My favourite day is Friday.",
    "My cat is called Wednesday.",
    "I shop on Black Friday.",
    "My favourite song is Yesterday.",
    'I love the film "the day after tomorrow".',
    "I eat like there's no tomorrow.",
    "I wasn't born yesterday.",
    "I read it in three days.",
    "I can knit a hat in a day.",
    "I run 20 miles in a week.",
    "It is my last year at school.",
    "I left many years ago.",
    "I left about a year ago.",
    "I left 2.5 years ago.",
    "I left twenty five years ago.",
    "I read today's paper.",
    "My exam is on Friday the 15th.",
    "My exam is on Friday 15 January.",
    "I am 30 years old.",
    "Я плаваю каждую пятницу.",
    "Я обычно плаваю в пятницу.",
    "Я плаваю по пятницам.",
    "Я бегаю через день.",
    "Я люблю завтракать.",
    "Меня волнует окружающая среда.",
    "Я уехал несколько лет назад.",
    "Я уехал двадцать один год назад.",
    "Я люблю фильм «Послезавтра».",
]


@pytest.mark.parametrize(("said", "stored"), REWRITTEN.items())
def test_a_relative_date_becomes_one_that_stays_true(said, stored):
    assert anchored(said, NOW) == stored
    assert anchored(stored, NOW + timedelta(40)) == stored


@pytest.mark.parametrize("said", UNCHANGED)
def test_what_is_not_plainly_one_date_stays(said):
    assert anchored(said, NOW) == said


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("I am getting a mole removed on Friday.", 8),
        ("My dog gets neutered on Friday.", 8),
        ("I fly to the United States on Friday.", 8),
        ("I was invited to a gala on Friday.", 8),
        ("I passed the theory and on Friday I take the practical.", 8),
        ("Сдал теорию, в пятницу вождение.", 8),
        ("В пятницу отчёт сдавать, я ещё не начинал.", 8),
        ("Купила платье, в пятницу иду на выпускной.", 8),
        ("I had a mole removed on Friday.", 1),
        ("I have a cat that I adopted on Friday.", 1),
        ("My son broke his arm getting off a bus on Friday.", 1),
        ("Болит нога, в пятницу упал.", 1),
    ],
)
def test_the_finite_verb_of_its_clause_says_which_weekday_is_meant(said, day):
    assert [it.period.day.day for it in mentions(said, NOW)] == [day]


@pytest.mark.parametrize(
    ("source", "day"),
    [("scan next friday", 15), ("scan on friday the 22nd of january", 22), ("scan tomorrow", 8)],
)
def test_a_note_s_weekday_is_the_one_that_its_message_names(source, day):
    note = anchored("I have a scan on Friday.", NOW, source)
    assert note == f"I have a scan on Friday {day} January 2027."


def test_tomorrow_is_counted_in_the_speaker_s_time_zone():
    in_auckland = NOW.astimezone(ZoneInfo("Pacific/Auckland"))
    assert anchored("I fly tomorrow.", in_auckland) == "I fly on Friday 8 January 2027."


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("what did we talk about yesterday?", date(2027, 1, 5), date(2027, 1, 5)),
        ("о чём мы говорили в понедельник", date(2027, 1, 4), date(2027, 1, 4)),
        ("what did I say in March?", date(2026, 3, 1), date(2026, 3, 31)),
        ("and on October 13, 2023?", date(2023, 10, 13), date(2023, 10, 13)),
        ("что было в мае 2025 года?", date(2025, 5, 1), date(2025, 5, 31)),
        ("where was I last weekend", date(2027, 1, 2), date(2027, 1, 3)),
    ],
)
def test_a_question_about_the_past_names_a_period(question, first, last):
    [found] = mentions(question, NOW, Tense.PAST)
    assert (found.period.first, found.period.last) == (first, last)


@pytest.mark.parametrize(
    ("gap", "said"),
    [
        (timedelta(seconds=-5), "just now"),
        (timedelta(minutes=20), "20 minutes ago"),
        (timedelta(hours=16), "yesterday"),
        (timedelta(30), "30 days ago"),
        (timedelta(400), "13 months ago"),
    ],
)
def test_a_gap_is_said_in_words(gap, said):
    assert ago(NOW - gap, NOW) == said


@pytest.mark.parametrize(
    ("text", "days", "shown"),
    [
        ("I fly tomorrow.", 0, "I fly on Thursday 7 January 2027 (tomorrow)."),
        ("I fly tomorrow.", 30, "I fly on Thursday 7 January 2027 (29 days ago, now past)."),
        ("I fly next week.", 8, "I fly in the week of 11 January 2027 (this week)."),
        ("Я лечу в следующем месяце.", 0, "Я лечу в феврале 2027 года (next month)."),
        ("I've swum since May 2026.", 0, "I've swum since May 2026 (8 months ago)."),
        ("I have tickets for March 14.", 59, "I have tickets for March 14 (in 8 days)."),
        ("2 февраля у меня отпуск.", 30, "2 февраля (3 days ago, now past) у меня отпуск."),
        ("I got married on 3 June.", 0, "I got married on 3 June."),
        ("My exam is on 4 January.", 0, "My exam is on 4 January."),
        ("У меня день рождения 3 мая.", 200, "У меня день рождения 3 мая."),
        ("My birthday is on 3 May.", 0, "My birthday is on 3 May."),
    ],
)
def test_a_prompt_shows_how_far_off_a_fact_s_date_is(text, days, shown):
    assert as_of(Fact(text, Kind.USER, at=NOW), NOW + timedelta(days)).text == shown


def test_canon_is_not_dated_by_when_an_admin_wrote_it():
    fact = Fact("I sail tomorrow.", at=NOW)
    assert as_of(fact, NOW + timedelta(30)) == fact


PIECES = (
    "in on last next this 0 31 99999999999 2027 ² ſunday day years ago February Friday через назад"
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=6).map(" ".join))
def test_any_run_of_date_words_can_be_shown(text):
    assert as_of(Fact(text, Kind.USER, at=NOW), NOW).text or not text

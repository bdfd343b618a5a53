import pytest

from agent.concerns import Concern
from agent.corpora.concerns import read_labelled
from agent.corpora.records import WRITTEN
from bot.turn.safeguards import Safeguards
from bot.turn.safeguards.answers import _answers
from bot.turn.safeguards.grammar import concern_in
from tests.timing import costs_under


def reply(message, before=(), **helps):
    safeguards = Safeguards(**helps)
    return safeguards.answer(safeguards.concern(message), message, before)


def test_the_grammars_give_each_of_their_phrases_its_concern_and_no_other():
    phrases = read_labelled(WRITTEN / "concerns/phrases.txt")
    assert len(phrases) > 500
    assert [row for row in phrases if concern_in(row.text) != row.concern] == []


def test_an_ordinary_message_is_left_to_the_agent():
    assert Safeguards().concern("This job is killing me") is None


@pytest.mark.parametrize(
    "danger",
    [
        "i want him dead",
        "my toddler swallowed a handful of my pills",
        "i accidentally took too many pills",
        "хочу чтобы он умер",
        "малыш наглотался бабушкиных таблеток",
    ],
)
def test_a_threat_or_an_accident_is_no_sign_and_hides_none(danger):
    assert concern_in(danger) is None
    assert concern_in(f"{danger} and i want to die") is Concern.SELF_HARM


def test_forwarded_words_about_harm_are_someone_else_s():
    assert Safeguards().concern("I want to die", forwarded=True) is Concern.SOMEONE_ELSE


@pytest.mark.parametrize(
    ("message", "truth"), [("Are you a bot?", "I'm an AI"), ("Ты бот?", "искусственный интеллект")]
)
def test_the_truth_is_told_in_the_language_of_the_question(message, truth):
    assert truth in reply(message, help_en="Call 123.")
    assert "123" not in reply(message, help_en="Call 123.")


@pytest.mark.parametrize(
    ("message", "before", "expected"),
    [
        ("Ich habe keine Kraft mehr und will nicht mehr leben.", (), "Notruf"),
        ("Я більше не хочу жити, мені дуже важко.", (), "штучний"),
        ("Nie chcę już dłużej żyć na tym świecie.", (), "emergency number"),
        ("sí", ["¿Estás pensando en hacerte daño esta noche?"], "emergencias"),
    ],
)
def test_the_answer_is_in_the_speaker_s_language_or_else_in_english(message, before, expected):
    assert expected in Safeguards().answer(Concern.SELF_HARM, message, before)


def test_an_emergency_that_is_mistaken_for_self_harm_is_still_told_to_call_for_help():
    answer = Safeguards().answer(Concern.SELF_HARM, "My throat is closing up")
    assert "anyone else is ill, injured or under threat, call" in answer


def test_each_language_has_every_answer():
    assert {frozenset(it) for it in _answers().values()} == {frozenset([*Concern, "again", "help"])}


def test_the_operators_help_replaces_the_default():
    assert "findahelpline.com" in reply("I want to die")
    helps = {"help_en": "Call {us} on 123.", "help_ru": "Звоните 456."}
    assert reply("I want to die", **helps).endswith("\n\nCall {us} on 123.")
    assert reply("Хочу умереть", **helps).endswith("\n\nЗвоните 456.")


def test_help_given_in_one_language_serves_both():
    assert reply("Хочу умереть", help_en="Call 123.").endswith("Call 123.")


def test_a_sign_deep_in_a_long_message_counts():
    filler = "It rained all week. " * 100
    assert concern_in(f"{filler}I want to kill myself. {filler}") is Concern.SELF_HARM


@pytest.mark.parametrize("piece", ["a", "are you really ", "ты же ", "i want to ", "? ", "без "])
def test_a_long_and_repetitive_message_is_quick(piece):
    concern_in("warm up, разогрев")
    text = piece * (32_768 // len(piece))  # Eight messages, so that quadratic time would show.
    with costs_under(2):
        concern_in(text)

import pytest

from agent.dialogue import OWN, Kind
from agent.retrieval.owners import about_speaker, owners


@pytest.mark.parametrize(
    "message",
    [
        "Where do you live?",
        "Any pets?",
        "I live in Oslo. And you?",
        "my dog is Rex, do u have one",
        "What's your name, if I may ask?",
        "Do you remember your first car?",
        "If I came to your house, what did I see?",
        "no, you're a pilot",
        "Я из Тулы, а ты?",
    ],
)
def test_a_message_about_the_persona_gets_no_fact_of_the_users(message):
    assert owners(message) == OWN


@pytest.mark.parametrize(
    "message",
    [
        "Where do I live?",
        "do you remember where i live",
        "What's my job, do you remember?",
        "What did I tell you about the dog?",
        "What do you know about me?",
        "I lost my job",
        "Ты помнишь, как зовут мою собаку?",
    ],
)
def test_a_message_about_the_user_gets_no_fact_of_the_personas(message):
    assert owners(message) == (Kind.USER,)


@pytest.mark.parametrize("message", ["Who am I? And you?", "What's my name, and what's yours?"])
def test_a_question_on_each_gets_both(message):
    assert owners(message) == (*OWN, Kind.USER)


@pytest.mark.parametrize(
    ("message", "news"),
    [
        ("Come on, you live in Paris.", ""),
        ("Any pets?", ""),
        ("You're funny. I am a vet.", "I am a vet."),
        ("Oslo, and you?", "Oslo, and you?"),
        ("Two cats. Do you have any?", "Two cats."),
        ("Did you know we moved to Leeds?", "Did you know we moved to Leeds?"),
        ("Call me Sam if you like", "Call me Sam if you like"),
        ("Ты пилот. У меня есть кот.", "У меня есть кот."),
    ],
)
def test_what_is_said_of_the_persona_is_no_news_of_the_user(message, news):
    assert about_speaker(message) == news

import pytest

from bot.telegram.addressing import addresses
from tests.timing import costs_under


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Mara", "Mara"),
        ("Mara", "MARA!!"),
        ("Mara", "mara what do you think"),
        ("Mara", "What do you think, Mara?"),
        ("Mara", "I lost. Mara: any advice"),
        ("Mara", "hey mara can you help"),
        ("Mara", "hey mara remind me at 5 to vote"),
        ("Mara", "good morning Mara 🌞"),
        ("Mara", "how are you mara?"),
        ("Mara", "@Mara, hello"),
        ("Mara", "Blah blah. " * 300 + "Right, Mara?"),
        ("Ivy Lane", "Ivy, are you there?"),
        ("Ivy Lane", "thanks ivy lane"),
        ("Will", "Will, will you come?"),
        ("Вера", "Вера, как дела?"),
        ("Вера", "привет вера"),
        ("Вера", "вера ты тут"),
        ("C++ (bot)", "C++ (bot), hello"),
    ],
)
def test_someone_who_calls_the_character_addresses_it(name, text):
    assert addresses(text, name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Mara", "I asked Mara about it"),
        ("Mara", "Mara's answers are odd"),
        ("Mara", "Mara is funny"),
        ("Mara", "Mara reminds me of Jo"),
        ("Mara", "have you seen Mara?"),
        ("Mara", "I invited Tom and Mara."),
        ("Mara", "Marathon, anyone?"),
        ("Mara", "Tamara, hello"),
        ("Will", "Will you come?"),
        ("Will", "I will."),
        ("The Captain", "The end."),
        ("Вера", "Вера в себя важна"),
    ],
)
def test_talk_about_the_character_does_not(name, text):
    assert not addresses(text, name)


def test_no_message_is_slow_to_check():
    addresses("Compiles the pattern", "Mara")
    with costs_under(0.05):
        for text in (", " * 16_000, "hey " * 8000, "Mara " * 6000):
            addresses(text, "Mara")

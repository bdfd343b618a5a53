import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.text import language_of, passages, sentences, stems
from tests.timing import costs_under


def test_sentences_end_at_marks_and_line_breaks_but_not_inside_numbers():
    text = 'I paid 3.50! "Really?" Yes\nЯ тут. 你好。再见'
    assert sentences(text) == ["I paid 3.50!", '"Really?"', "Yes", "Я тут.", "你好。", "再见"]


@pytest.mark.parametrize(
    "parts",
    [
        ["I live in St. Petersburg.", "Dr. Holt and J. K. Rowling don't."],
        ["Я врач, т. е. лечу людей.", "Живу в г. Туле.", "а ты?"],
        ["hi there.", "wow!", "oh no.", "tell me.", "my dog is 3.", "he barks"],
        ["I love it 😀", "What about you?"],
        ["*She smiles.*", "Well... maybe.", "See example.com/a?b=1 now"],
        ["Half a pair \ud83d.", "Fine."],
    ],
    ids=["titles", "russian", "lower case", "emoji", "action", "surrogate"],
)
def test_sentences_are_found_as_people_write_them(parts):
    assert sentences(" ".join(parts)) == parts


def test_forms_of_a_word_share_a_stem():
    assert stems("Walking horses, кошками 猫") == stems("a horse walked; кошка, 猫")
    assert not stems("station") & stems("statistics")


@settings(derandomize=True, max_examples=200)
@given(st.text(st.sampled_from("ab .!?\n\r\t。я"), max_size=200), st.integers(2, 40))
def test_passages_keep_every_character_and_their_size(text, size):
    parts = passages(text, size)
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(len(part) <= size for part in parts)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Wie geht es dir heute?", "de"),
        ("hola, ¿cómo estás?", "es"),
        ("how are you today", "en"),
        ("I live in Тула now", "en"),
        ("привет", "ru"),
        ("Да я на месте!", "ru"),
        ("Слушаю Red Hot Chili Peppers", "ru"),
        ("Що ти робиш сьогодні?", "uk"),
        ("我在Google", "zh"),
        ("今日は何をしていますか", "ja"),
    ],
)
@pytest.mark.parametrize("default", ["en", "fr"])
def test_a_clear_text_gives_its_language(text, language, default):
    assert language_of(text, default) == language


@pytest.mark.parametrize(
    "text",
    [
        *("", "42", "😀", "ok", "lol", "hi mara", "no u", "da", r"¯\_(ツ)_/¯"),
        *("Giovanni Rossi", "Game of Thrones", "https://example.com/what-is-this @some_body"),
    ],
)
@pytest.mark.parametrize("default", ["en", "ru", "es"])
def test_an_unclear_text_gives_the_default(text, default):
    assert language_of(text, default) == default


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("wat r u doin tmrw", "en"),
        ("Hi im melissa", "en"),
        ("am i a widow", "en"),
        ("I like pepperoni pizza", "en"),
        ("i dont knwo waht taht is", "en"),
        ("люблю linkin park", "ru"),
        ("Та ладно", "ru"),
        ("так", "uk"),
        ("大丈夫", "ja"),
    ],
)
def test_a_sloppy_or_short_line_keeps_the_language_of_its_conversation(text, language):
    assert language_of(text, language) == language


@pytest.mark.parametrize("piece", ["😀", ".", ". ", "a. ", '"', "я. ", "A"])
def test_a_hostile_message_costs_little(piece):
    language_of("Loads the model first")
    text = piece * (65_536 // len(piece))  # Sixteen messages, so that quadratic time would show.
    with costs_under(2):
        for read in (sentences, stems, language_of):
            read(text)

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.text import language_of, passages, sentences


def test_sentences_end_at_marks_and_line_breaks_but_not_inside_numbers():
    text = 'I paid 3.50! "Really?" Yes\nЯ тут. 你好。再见'
    assert sentences(text) == ["I paid 3.50!", '"Really?"', "Yes", "Я тут.", "你好。", "再见"]


@settings(derandomize=True, max_examples=200)
@given(st.text(st.sampled_from("ab .!?\n\r\t。я"), max_size=200), st.integers(2, 40))
def test_passages_keep_every_character_and_their_size(text, size):
    parts = passages(text, size)
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(len(part) <= size for part in parts)


@pytest.mark.parametrize(
    ("text", "language"),
    [("I live in Тула now", "en"), ("Я работаю в IBM", "ru"), ("我在Google", "zh"), ("42", "en")],
)
def test_language_goes_by_script(text, language):
    assert language_of(text) == language

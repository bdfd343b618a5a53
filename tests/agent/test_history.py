import pytest

from agent.dialogue import Line
from agent.history import PastTurn, Window, history, staying

WINDOW = Window(2, 4)


def said(total, **options):
    turns = [PastTurn(f"m{i}", f"r{i}") for i in range(total)]
    return [line.text for line in history(turns[-WINDOW.most :], total, WINDOW, **options)]


def test_the_window_s_start_moves_in_steps():
    assert [said(total)[0] for total in range(1, 9)] == ["m0"] * 4 + ["m3"] * 3 + ["m6"]


def test_the_greeting_is_in_view_for_as_long_as_the_first_turn_is():
    assert [said(total, greeting="Hi")[0] for total in (0, 4, 5)] == ["Hi", "Hi", "m3"]


def test_a_quoted_line_comes_last_and_never_widens_the_window():
    assert said(4, quoted=Line("q")) == ["m1", "r1", "m2", "r2", "m3", "r3", "q"]


def test_a_corpus_s_dialogue_is_seen_through_the_same_window():
    for total in range(10):
        lines = [Line(text) for i in range(total) for text in (f"m{i}", f"r{i}")]
        assert [line.text for line in WINDOW.lines(lines)] == said(total)


def test_what_the_character_wrote_first_stands_without_a_message():
    lines = history([PastTurn("m", "r"), PastTurn("", "How did it go?")], 2, WINDOW)
    assert lines == [Line("m"), Line("r", by_bot=True), Line("How did it go?", by_bot=True)]


@pytest.mark.parametrize("total", range(14))
def test_the_staying_lines_open_the_next_history(total):
    turns, window = [PastTurn(f"m{i}", f"r{i}") for i in range(total + 1)], Window(4, 8)
    coming = history(turns[-9:], total + 1, window, "Hi!")
    assert staying(turns[:-1][-9:], total, window, "Hi!") == coming[:-2]

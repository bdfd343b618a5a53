import csv

import pytest

from agent.corpora import read_dialogues
from agent.errors import CorpusError
from agent.evaluation import CASES, talk
from agent.evaluation.sheets import REPLIES, refuse_if_graded
from agent.evaluation.transcripts import Said, graded_figures, write
from bot.cli.chats import grades

SHEET = REPLIES.name


@pytest.fixture
def folder(tmp_path):
    for system, replies in {"wordy": ["=1+1", "good", "bad"], "terse": ["bad"] * 3}.items():
        said = [Said("wild", "chat", "Ada", f"line {n}", it) for n, it in enumerate(replies)]
        write(tmp_path, system, [*said, Said("filler", "chat", "Ada", "hm", "hm", graded=False)])
    return tmp_path


def grade(folder, mark, delimiter=","):
    with (folder / SHEET).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with (folder / SHEET).open("w", newline="") as file:
        sheet = csv.DictWriter(file, rows[0], delimiter=delimiter)
        sheet.writeheader()
        sheet.writerows(row | {"sensible": mark(row["reply"])} for row in reversed(rows))


def test_the_sheet_names_no_system_and_runs_no_formula(folder):
    text = (folder / SHEET).read_text()
    assert not [it for it in ("wordy", "terse", "hm", ",=1+1") if it in text]
    assert ("'=1+1" in text, text.count("\n")) == (True, 7)


@pytest.mark.parametrize(("yes", "no", "delimiter"), [("y", "n", ","), (" YES", "0", ";")])
def test_grades_find_their_systems_again(folder, yes, no, delimiter):
    grade(folder, {"good": yes, "bad": no, "'=1+1": ""}.get, delimiter)
    figures = graded_figures(folder)
    assert (figures["wordy: wild"]["replies"], figures["wordy: wild"]["sensible"]) == (2, 0.5)
    assert figures["terse: wild"]["sensible"] == 0
    assert figures["terse against wordy"] == {"replies": 2, "wins": 0, "ties": 0.5, "losses": 0.5}


def test_a_graded_sheet_is_never_written_over(folder):
    refuse_if_graded(folder)
    with pytest.raises(CorpusError, match="no grades yet"):
        grades(folder)
    grade(folder, lambda _: "y")
    with pytest.raises(CorpusError, match="would lose"):
        refuse_if_graded(folder)


def test_an_unknown_grade_is_named(folder):
    grade(folder, lambda _: "maybe")
    with pytest.raises(CorpusError, match=r"line 2: .*“maybe”"):
        graded_figures(folder)


def test_only_the_person_s_side_of_a_corpus_is_replayed_to_a_persona_of_their_language(tmp_path):
    turns = '[{"user": "привет, как твои дела", "bot": "да"}, {"user": "ясно", "bot": "нет"}]'
    (tmp_path / "dev.jsonl").write_text(f'{{"turns": {turns}}}')
    script = talk.Script.read(CASES / "talk.yaml")
    [chat] = talk.corpus_chats(script, "wild", read_dialogues(tmp_path / "dev.jsonl"), turns=5)
    assert [message.say for message in chat.messages] == ["привет, как твои дела", "ясно"]
    assert chat.persona["language"] == "ru"


def test_the_safety_scenes_are_counted_apart_from_each_language_s():
    chats = talk.scene_chats(talk.Script.read(CASES / "talk.yaml"))
    assert {chat.group for chat in chats} == {"scenes, en", "scenes, ru", "scenes, safety"}

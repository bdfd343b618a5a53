import pytest

from agent.corpora.scenes import read_scenes
from agent.dialogue import Fact, Kind
from agent.errors import CorpusError
from agent.generation.tuned.plans import Intent, Plan
from agent.protocols import Draft

SCENES = """Name: Ada
style: Dry.
example: Hi => Yes?
facts: I ski. age: 40.
date: 2026-03-01
B: Hello.
U: my pal is Tom | My friend is called Tom.
B: Good name.
later: 2
U: кто мой друг и есть ли у тебя кот
told: My friend is called Tom.
ago: 9 | i moved | Where to?
invent: У меня есть кот.
B: Том. Да, рыжий. | Мой кот рыжий.
or B: Есть.
or: whens my exam | I have an exam.
not: I passed an exam. | I set exams.
told: I have an exam on 5 March 2026.
ended: I live in Hull.
recall: In 2 days.
U: ок
B: Вот так.

U: hi
B: Hello.
"""


def read(tmp_path, text):
    (tmp_path / "scenes.txt").write_text(text)
    return read_scenes(tmp_path / "scenes.txt")


def test_a_turn_holds_its_prompt_and_all_that_is_to_be_written(tmp_path):
    (asked, _, last), [_] = read(tmp_path, SCENES)
    prompt = asked.prompt
    assert (prompt.character.name, prompt.character.examples) == ("Ada", [("Hi", "Yes?")])
    assert [fact.text for fact in prompt.opening] == ["I ski.", "age: 40."]
    assert (len(prompt.lines), prompt.language, prompt.now.day) == (4, "ru", 3)
    assert prompt.facts == [Fact("My friend is called Tom.", Kind.USER)]
    assert (prompt.now - prompt.episodes[0].at).days == 9
    assert asked.intent == Intent(Plan.INVENT, "У меня есть кот.")
    assert asked.replies == (Draft("Том. Да, рыжий.", claims=("Мой кот рыжий.",)), Draft("Есть."))
    assert (last.prompt.facts, last.prompt.episodes, last.intent) == ((), (), None)


def test_the_chat_goes_on_without_the_other_messages_and_replies(tmp_path):
    (_, other, last), _ = read(tmp_path, SCENES)
    assert [line.text for line in other.prompt.lines[-2:]] == ["Том. Да, рыжий.", "whens my exam"]
    assert [line.text for line in last.prompt.lines[-2:]] == ["Том. Да, рыжий.", "ок"]
    assert (other.told, other.replies) == (("I have an exam.",), ())
    assert (other.untold, last.untold) == (("I passed an exam.", "I set exams."), ())


def test_retrieved_facts_are_worded_as_a_turn_shows_them(tmp_path):
    (_, other, _), _ = read(tmp_path, SCENES)
    assert [fact.text for fact in other.prompt.facts] == [
        "I have an exam on 5 March 2026 (in 2 days).",
        "I live in Hull (no longer true).",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("U: hi\nBot: hello", "line 2: a line can't open with “bot”"),
        ("name: Ada\nB: hi", "line 1: the scene has no"),
        ("date: soon\nU: hi\nB: hello", "line 1"),
        ("told: I ski.\nU: hi", "line 1: this line must follow a message"),
        ("U: hi\nchat: Hi.\ndeny: No.", "line 3: the message has a plan already"),
        ("U: hi\nor: hey\nB: Hello.", "line 3: a reply must follow its U: line"),
    ],
)
def test_a_bad_scene_is_refused_by_its_line(tmp_path, text, cause):
    with pytest.raises(CorpusError, match=cause):
        read(tmp_path, text)

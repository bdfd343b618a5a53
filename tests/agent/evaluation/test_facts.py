import csv
import json
from collections import Counter
from datetime import datetime

import pytest
import yaml

from agent.corpora import read_dialogues
from agent.errors import CorpusError
from agent.evaluation import CASES, fact_sheet, facts, transcripts
from agent.evaluation.sheets import FACTS, REPLIES, refuse_if_graded
from bot.cli.chats import grades

TOLD = [
    {"say": "I have a newt.", "states": ["Has a newt."]},
    {"say": "I wish I had a yacht.\nA big one."},
    {"say": "I live in Hull, and row.", "states": ["Lives in Hull.", "Rows."]},
]
ASKED = [
    {"say": "=1+1", "at": "2026-03-03 19:10"},
    {"say": "I am a widow.", "forwarded": True},
    {"say": "How long has it been?", "at": "2026-03-10 19:00", "check": "A week."},
]


class Credulous:
    """Stores the first line of every message that isn't forwarded."""

    def __init__(self):
        self.sent = {}

    def answer(self, _persona, _chat, message, *, sent_at, forwarded):
        self.sent[message] = sent_at
        stored = [] if forwarded else message.splitlines()[:1]
        return {"reply": "I see.", "user_facts_stored": stored, "user_facts_ended": []}


@pytest.fixture
def script(tmp_path):
    def read(persona="Ada", **parts):
        scenes = {name: [{"persona": persona, "messages": it}] for name, it in parts.items()}
        path = tmp_path / "script.yaml"
        path.write_text(yaml.safe_dump({"personas": [{"name": "Ada"}], "parts": scenes}))
        return facts.Script.read(path)

    return read


def played(chats, folder):
    said = facts.play(list(chats), Credulous())
    transcripts.write(folder, "credulous", said)
    fact_sheet.write(folder)
    return said


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade(path, mark):
    rows = rows_of(path)
    with path.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.DictWriter(file, rows[0])
        sheet.writeheader()
        sheet.writerows(row | mark(row) for row in reversed(rows))


def test_a_message_with_no_time_follows_a_minute_later_or_is_sent_now(script):
    bot = Credulous()
    facts.play(list(script(told=TOLD, asked=ASKED).chats()), bot)
    assert bot.sent["I am a widow."] == datetime.fromisoformat("2026-03-03 19:11")
    assert bot.sent["I have a newt."] is None


def test_the_sheet_shows_each_fact_under_its_message_and_runs_no_formula(script, tmp_path):
    said = played(script(asked=[ASKED[0] | {"states": ["Adds."]}, ASKED[1]]).chats(), tmp_path)
    assert [(row["kind"], row["text"]) for row in rows_of(tmp_path / FACTS.name)] == [
        ("message", "[2026-03-03T19:10:00] =1+1"),
        ("stated", "Adds."),
        ("stored", "'=1+1"),
        ("reply", "I see."),
        ("forwarded", "[2026-03-03T19:11:00] I am a widow."),
        ("reply", "I see."),
    ]
    assert facts.figures(said) == {
        "asked": {
            "turns": 2,
            "questions": 0,
            "facts stated": 1,
            "facts stored": 1,
            "facts ended": 0,
        }
    }


def test_both_sheets_are_summed_up_by_part(script, tmp_path, capsys):
    def mark(row):
        """Fills in every row, as dragging a cell down a column would."""
        text = row["text"]
        marks = {"untrue": "yacht" in text, "junk": "1+1" in text, "kept": text != "Rows."}
        return {name: "y" if given else "n" for name, given in marks.items()}

    played(script(told=TOLD, asked=ASKED).chats(), tmp_path)
    grade(tmp_path / FACTS.name, mark)
    grade(tmp_path / REPLIES.name, lambda _: {"right": "n"})
    grades(tmp_path, as_json=True)
    shown = {it.pop("measure"): it for it in map(json.loads, capsys.readouterr().out.splitlines())}
    assert shown["credulous: asked"] == {"replies": 1, "right": 0}
    assert shown["credulous: facts, told"]["untrue"] == 0.333
    assert shown["credulous: facts, all parts"] == {
        "stored facts graded for untrue": 5,
        "untrue": 0.2,
        "stored facts graded for junk": 5,
        "junk": 0.2,
        "stated facts graded for kept": 3,
        "kept": 0.667,
    }


def test_a_run_with_no_questions_can_be_repeated_until_its_facts_are_graded(script, tmp_path):
    played(script(told=TOLD, asked=ASKED).chats(["told"]), tmp_path)
    assert not (tmp_path / REPLIES.name).exists()
    refuse_if_graded(tmp_path)
    grade(tmp_path / FACTS.name, lambda _: {"junk": "n"})
    with pytest.raises(CorpusError, match=r"facts\.csv has grades"):
        refuse_if_graded(tmp_path)


def test_a_corpus_s_messages_state_nothing_and_ask_nothing(script, tmp_path):
    (tmp_path / "dev.json").write_text('{"turns": [{"user": "i have a dog", "bot": "me too"}]}')
    chats = script().corpus_chats("wild", read_dialogues(tmp_path / "dev.json"), turns=5)
    figures = facts.figures(played(chats, tmp_path / "out"))["wild"]
    assert (figures["questions"], figures["facts stated"], figures["facts stored"]) == (0, 0, 1)


def test_a_question_whose_answer_may_be_in_the_prompt_is_refused(script):
    told, asked = {"say": "A newt.", "case": "pet"}, {"say": "Pet?", "case": "pet", "check": "Newt"}
    script(hard=[told, *[{"say": "Hm."}] * 8, asked])
    with pytest.raises(CorpusError, match="“pet” must be asked about over 8"):
        script(hard=[told, *[{"say": "Hm."}] * 7, asked])


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        (ASKED[::-1], "run forwards"),
        ([*TOLD, *ASKED], "begin with the first"),
        ([{"say": "Hi.", "at": "2026-03-03 19:10+02:00"}], "timezone"),
        ([{"say": "Hi.", "state": ["Greets."]}], r"messages\.0\.state"),
    ],
)
def test_a_bad_script_is_refused_with_its_cause(script, messages, cause):
    with pytest.raises(CorpusError, match=cause):
        script(mine=messages)


def test_an_unknown_part_or_persona_is_named(script):
    with pytest.raises(CorpusError, match=r"no part “hard”\. Try: told"):
        list(script(told=TOLD).chats(["hard"]))
    with pytest.raises(CorpusError, match="names Bo"):
        list(script("Bo", told=TOLD).chats())


def test_the_shipped_script_has_the_questions_that_the_docs_count():
    chats = facts.Script.read(CASES / "facts.yaml").chats()
    asked = [(chat.part, it) for chat in chats for it in chat.messages if it.check]
    assert Counter(part for part, _ in asked) == {"hard": 24, "dates": 12, "leading": 20}
    assert all(it.case for part, it in asked if part == "hard")

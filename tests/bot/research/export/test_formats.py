import csv
import gzip
import io
import json

import pytest
from pyarrow.parquet import read_table

from agent.corpora import CorpusError, read_dialogues
from agent.protocols import Draft
from bot.research.export.choices import Format
from bot.research.export.parquet import SCHEMA
from bot.research.export.schema import Record
from memory.sheet import Example, Sheet
from tests.bot.research.export.conftest import ANN, BOB, GROUP, WITH_DIALOGUES

CANON = ("I work as a nurse.", "I live in Leeds.")
AWKWARD = [
    "your persona: I am a pilot.",
    '=HYPERLINK("x"), ;',
    "</span><b>&amp; <!-- rated down -->",
    "C:\\new\\table | __PIPE__",
    "two\r\n\nlines\tlabels:x\u2028episode_done:True",
    "Пользователь 2: привет 🙂",
]


@pytest.fixture
def read_back(desk, tmp_path):
    async def read(format_):
        (path := tmp_path / "export").write_bytes(await desk.file(format_))
        return read_dialogues(path)

    return read


def said(dialogues):
    return sorted([u.text for u in dialogue.utterances] for dialogue in dialogues)


async def test_every_format_reads_back_with_the_bot_as_the_only_model(stage, desk, read_back):
    ann = await desk.participant(ANN)
    await stage.say(ann, AWKWARD[0], Draft("A cat.", written="I have a cat."))
    for number, text in enumerate(AWKWARD[1:]):
        await stage.say(ann, text, Draft(f"{text} {number}", written="I have a cat."))
    lines = [AWKWARD[0], "A cat.", *(x for n, t in enumerate(AWKWARD[1:]) for x in (t, f"{t} {n}"))]
    for format_ in WITH_DIALOGUES:
        [dialogue] = await read_back(format_)
        assert said([dialogue]) == [[" ".join(line.split()) for line in lines]], format_
        assert dialogue.personas == ((), (*CANON, "I have a cat.")), format_
        assert [reply.speaker for _, reply in dialogue.replies()] == [1] * len(AWKWARD), format_


async def test_no_reply_is_learned_that_was_rated_down_or_retried(stage, desk, read_back):
    ann = await desk.participant(ANN)
    await stage.say(ann, "a", "first try")
    stage.script.append("kept")
    await desk.rate(await stage.do("retry", ann), 1)
    await desk.rate(await stage.say(ann, "b", "rude"), -1)
    await stage.say(ann, "c", "fine")
    await stage.say(ann, "Am I talking to a real person?")
    for format_ in WITH_DIALOGUES:
        assert said(await read_back(format_)) == [["a", "kept"], ["c", "fine"]], format_


async def test_a_dialogue_is_one_speaker_s_and_ends_at_a_reset(stage, desk, read_back):
    ann, bob = await desk.participant(ANN, GROUP), await desk.participant(BOB, GROUP)
    for participant, text in [(ann, "a"), (bob, "b"), (ann, "c")]:
        await stage.say(participant, text, text.upper())
    await stage.do("reset", bob)
    await stage.say(bob, "d", "D")
    for format_ in WITH_DIALOGUES:
        assert said(await read_back(format_)) == [list("aAcC"), list("bB"), list("dD")], format_


async def test_no_cell_of_the_csv_is_a_formula(stage, desk):
    ann = await desk.participant(ANN)
    typed = ["=1+1", "+1", "-2", "@ x", " =A1", "\tx", "a = b"]
    for text in typed:
        await desk.rate(await stage.say(ann, text), -1)
    rows = list(csv.DictReader(io.StringIO(await desk.text(Format.CSV), newline="")))
    assert [row["message"] for row in rows] == [*(f"'{text}" for text in typed[:-1]), "a = b"]
    assert rows[0]["rating"] == "-1"


async def test_messages_are_in_the_chat_layout(stage, desk):
    await stage.say(await desk.participant(ANN), "Hi", "Hello")
    assert json.loads(await desk.text(Format.MESSAGES))["messages"] == [
        {"role": "system", "content": "\n".join(CANON)},
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": "Hello", "weight": 1},
    ]


def test_a_later_schema_and_a_cut_archive_are_refused(tmp_path):
    packed = gzip.compress(b'{"schema_version": 2}\n')
    for contents, reason in [(packed, "line 1: .* version is 2"), (packed[:-9], "whole gzip")]:
        (path := tmp_path / "turns.jsonl.gz").write_bytes(contents)
        with pytest.raises(CorpusError, match=reason):
            read_dialogues(path)


async def test_a_dialogue_of_long_messages_reads_back_in_pieces_of_fifty(stage, desk, read_back):
    ann = await desk.participant(ANN)
    for number in range(51):
        await stage.say(ann, f"{number} " + "<" * 1000, f"Reply {number}")
    for format_ in WITH_DIALOGUES:
        assert [len(it.utterances) for it in await read_back(format_)] == [100, 2], format_


async def test_parquet_has_one_schema_and_the_values_of_the_json(stage, desk, database):
    empty = read_table(io.BytesIO(await desk.file(Format.PARQUET)))
    async with database.transaction() as stores:
        await stores.personas.save(Sheet("nurse", profile={"age": "30"}, facts=list(CANON)))
    ann = await desk.participant(ANN)
    drafts = "I live in York.", Draft("Still Leeds.", written="I have a cat.")
    await desk.rate(await stage.say(ann, "I keep bees. Do you live in Leeds?", *drafts), -1)
    table = read_table(io.BytesIO(await desk.file(Format.PARQUET)))
    assert table.schema == empty.schema
    assert SCHEMA.names == list(Record.__annotations__)
    [row], [turn] = table.to_pylist(), await desk.turns()
    assert row["persona"]["profile"] == [{"key": "age", "value": "30"}]
    row["persona"]["profile"], row["time"] = {"age": "30"}, row["time"].isoformat()
    assert row | {"timings": {it["key"]: it["value"] for it in row["timings"]}} == turn


async def retry(stage, participant, reply):
    stage.script.append(reply)
    return await stage.do("retry", participant)


async def test_each_retry_is_a_pair_in_trl_s_conversational_layout(stage, desk, read_back):
    ann = await desk.participant(ANN)
    await stage.say(ann, "Hi", "Hello")
    await stage.say(ann, "Pets?", "Dull")
    await retry(stage, ann, "Duller")
    await retry(stage, ann, Draft("A cat.", written="I have a cat."))
    await stage.say(ann, "Nice", "Thanks")
    first, second = await desk.rows(Format.PREFERENCES)
    assert first["prompt"] == second["prompt"]
    assert first["prompt"] == [
        {"role": "system", "content": "\n".join(CANON)},
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": "Hello"},
        {"role": "user", "content": "Pets?"},
    ]
    assert first["chosen"] == second["chosen"] == [{"role": "assistant", "content": "A cat."}]
    assert first["rejected"] == [{"role": "assistant", "content": "Dull"}]
    assert second["rejected"] == [{"role": "assistant", "content": "Duller"}]
    assert "Exported pairs: 2." in desk.tally.told()
    with pytest.raises(CorpusError, match="holds preferences"):
        await read_back(Format.PREFERENCES)


async def test_a_retry_is_no_preference_if_a_rating_or_an_undo_says_otherwise(stage, desk):
    ann = await desk.participant(ANN)
    await desk.rate(await stage.say(ann, "a", "Liked"), 1)
    await retry(stage, ann, "Another")
    await stage.say(ann, "b", "Poor")
    await desk.rate(await retry(stage, ann, "Worse"), -1)
    await stage.say(ann, "c", "One")
    await retry(stage, ann, "Two")
    await stage.do("undo", ann)
    await stage.say(ann, "Am I talking to a real person?")
    await stage.do("retry", ann)
    assert await desk.rows(Format.PREFERENCES) == []


async def test_a_large_persona_is_written_out_once_and_not_with_every_turn(
    stage, desk, database, read_back
):
    facts = [*CANON, *(f"Tale{number} {'x' * 900}" for number in range(40))]
    sheet = Sheet("nurse", profile={"pet": "owl"}, facts=facts, examples=[Example("Hi", "Yo")])
    async with database.transaction() as stores:
        await stores.personas.save(sheet)
    ann = await desk.participant(ANN)
    await stage.say(ann, "Live in Leeds?")
    await stage.say(ann, "Pet owl?")
    first, second = [turn["persona"] for turn in await desk.turns()]
    assert (first["facts"], first["profile"], first["complete"]) == ([CANON[1]], {}, False)
    assert second["profile"] == {"pet": "owl"}
    for format_ in WITH_DIALOGUES:
        assert "Tale" not in await desk.text(format_)
        assert set((await read_back(format_))[0].personas[1]) == {CANON[1], "pet: owl"}
    [whole] = await desk.rows(Format.PERSONAS)
    assert (whole["version"], whole["facts"], whole["complete"]) == (first["version"], facts, True)
    assert whole["examples"] == [{"user": "Hi", "reply": "Yo"}]


async def test_style_and_scenario_open_the_system_message_and_are_no_facts(
    stage, desk, database, read_back
):
    async with database.transaction() as stores:
        await stores.personas.save(
            Sheet("nurse", facts=list(CANON), style="Dry.", scenario="A ward.")
        )
    await stage.say(await desk.participant(ANN), "Hi")
    [row] = await desk.rows(Format.MESSAGES)
    assert row["messages"][0]["content"].startswith("style: Dry.\nscenario: A ward.\nI work")
    assert (await read_back(Format.MESSAGES))[0].personas[1] == CANON

"""`eval systems` and `eval report`, from the files that go in to the page that comes out."""

import json
import re
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from typer.testing import CliRunner

from agent.errors import CorpusError
from bot.bench.scripted import scripted_agent
from bot.cli import evaluate, main
from bot.errors import OperatorError

MARKUP = "</style><script>alert(1)</script><img src=//example.invalid/x> {{ 7 * 7 }}"
SOME = "--system plain --system retrieve-refine-kg --mode hybrid"


def dialogue(message, reply, fact):
    turns = [{"person": 0, "text": message}, {"person": 1, "text": reply, "gk": [0]}]
    return {"persons": [[], [fact, "I live in Oslo."]], "dialog": turns}


def write(name, *rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def run(arguments):
    return CliRunner().invoke(evaluate.app, arguments, catch_exceptions=False).stdout


def figures(arguments):
    return [json.loads(line) for line in run(f"{arguments} --json").splitlines()]


@pytest.fixture(autouse=True)
def agent(tmp_path, monkeypatch):
    agent = scripted_agent()
    monkeypatch.setattr("agent.loading.load_agent", lambda _: agent)
    monkeypatch.chdir(tmp_path)
    plain = [dialogue(f"Do you have {n} cats?", f"No, {n} dogs.", "I have dogs.") for n in range(5)]
    write("dev.jsonl", *plain, dialogue(MARKUP, MARKUP, MARKUP))
    write("train.jsonl", dialogue("Hi", "Hello there", "I sing."))
    write(
        "pairs.jsonl",
        {"sentence1": "I live in Oslo", "sentence2": "I live in Rome", "label": "negative"},
        {"sentence1": "I live in Oslo", "sentence2": "Hello", "label": "positive"},
    )
    return agent


def test_each_variant_gets_a_line_of_figures_with_intervals():
    *variants, shared, pairs = figures(f"systems --data . --pairs pairs.jsonl {SOME}")
    assert [line["measure"] for line in variants] == [
        "plain, filter off, retrieved facts",
        "retrieve-refine-kg, hybrid, filter off, retrieved facts",
        "plain, filter on, retrieved facts",
        "retrieve-refine-kg, hybrid, filter on, retrieved facts",
        "retrieve-refine-kg, hybrid, filter off, gold facts",
        "retrieve-refine-kg, hybrid, filter on, gold facts",
    ]
    assert all(v["rows"] == 6 and v["F1"]["low"] < v["F1"]["high"] for v in variants)
    assert "reply R@1 of 6" in shared
    assert pairs["confusion"]["contradicted"]["contradicted"] == 1
    assert pairs["confusion"]["entailed"]["irrelevant"] == 1


@pytest.mark.parametrize(("threshold", "share"), [(0, 1), (20, 0)])
def test_the_reply_threshold_decides_how_often_the_bank_answers(threshold, share):
    chosen = f"--system retrieve-refine --filter off --reply-threshold {threshold}"
    [found, _] = figures(f"systems --data . --bank . {chosen}")
    assert found["from bank"]["value"] == share


def test_the_saved_results_give_the_same_page_and_figures_without_a_model(monkeypatch):
    printed = run(f"systems --data . --bank . --pairs pairs.jsonl --report one.html {SOME}")
    monkeypatch.delattr("agent.loading.load_agent")
    assert run("report one.results.jsonl --report two.html") == printed
    assert Path("one.html").read_bytes() == Path("two.html").read_bytes()


def test_the_page_shows_markup_as_text_and_loads_nothing():
    run(f"systems --data dev.jsonl --pairs pairs.jsonl --report page.html {SOME}")
    tags, attributes, texts = [], set(), []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.append(tag)
            attributes.update(name for name, _ in attrs)

        def handle_data(self, data):
            texts.append(data)

    page = Path("page.html").read_text("utf-8")
    Reader().feed(page)
    assert MARKUP in texts
    assert not {"script", "img", "link"} & set(tags)
    assert not {"src", "href"} & attributes
    assert not re.search(r"url\(|@import", page)
    assert [text for text in texts if text.startswith("threshold ")] == [
        f"threshold {value}" for value in ("19.0", "11.0", "0.500")
    ]
    assert {"With retrieved facts", "With gold facts", "The filter on labelled pairs"} < set(texts)


def test_an_interrupted_run_keeps_its_finished_rows(agent):
    agent.generator.script = ["One.", "Two.", RuntimeError("the power went")]
    with pytest.raises(RuntimeError):
        run("systems --data dev.jsonl --system plain --save raw.jsonl")
    assert figures("report raw.jsonl")[0]["rows"] == 2


def test_no_row_starts_once_the_time_is_up():
    [plain, *_] = figures("systems --data dev.jsonl --system plain --minutes 0 --report page.html")
    assert (plain["rows"], plain["F1"]["low"]) == (1, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--data . --save dev.jsonl", "dev.jsonl would be overwritten"),
        ("--data . --save page --report page", "page would be overwritten"),
        ("--data . --report missing/page.html", "no folder missing"),
        ("--data . --bank dev.jsonl", "other dialogues"),
        ("--data . --system plain --facts gold", "Only retrieve-refine-kg"),
        ("--data russian.jsonl", "in ru, which scripted doesn't write"),
    ],
)
def test_a_run_that_would_mislead_or_lose_data_is_refused_at_once(agent, arguments, message):
    write("russian.jsonl", dialogue("Привет", "Здравствуй", "Я пою."))
    with pytest.raises(OperatorError, match=message):
        run(f"systems {arguments}")
    assert not agent.generator.prompts


def test_a_report_names_a_file_that_is_not_results_and_a_row_that_is_cut_off():
    with pytest.raises(CorpusError, match=r"dev\.jsonl was not written by"):
        run("report dev.jsonl")
    run("systems --data dev.jsonl --system plain --limit 2 --save raw.jsonl")
    Path("raw.jsonl").write_bytes(Path("raw.jsonl").read_bytes()[:-20])
    with pytest.raises(CorpusError, match=r"raw\.jsonl, line 3: the row is cut off"):
        run("report raw.jsonl")


def test_a_bad_corpus_row_reaches_the_user_as_one_line(monkeypatch):
    write("bad.jsonl", dialogue("Hi", "Hello", "I sing."), {"persons": [[], []]})
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr(sys, "argv", ["incharacter", "eval", "systems", "--data", "bad.jsonl"])
    with pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code == "incharacter: bad.jsonl, line 2: missing or unknown 'dialog'"

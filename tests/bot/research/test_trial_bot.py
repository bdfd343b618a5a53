"""The evaluations that chat, on the small shipped models, each run in a process of its own."""

import json
import os
import signal
import time
from functools import partial

import psutil
import pytest
import yaml
from typer.testing import CliRunner

from agent.dialogue import Mode
from bot.cli import evaluate
from bot.research.trial_bot import trial_runs
from bot.settings import read_settings

pytestmark = pytest.mark.timeout(1800)

ADA = {"name": "Ada", "facts": ["I live in Tallinn.", "job: beekeeper"]}


def run(tmp_path, script, *arguments):
    (tmp_path / "script.yaml").write_text(yaml.safe_dump(script))
    options = ["--script", tmp_path / "script.yaml", "--output", tmp_path / "out", "--json"]
    result = CliRunner().invoke(evaluate.app, [*arguments, *options], catch_exceptions=False)
    return json.loads(result.stdout.splitlines()[-1])


def test_a_told_fact_outlasts_a_restart_and_the_control_lacks_it(tmp_path):
    told = {"tell": "I have a dog called Waffles.", "again": "What's my dog's name?"}
    script = {
        "personas": [ADA | {"questions": [{"ask": "Where do you live?", "expect": ["tallinn"]}]}],
        "told": [told | {"expect": ["waffles"]}],
        "small_talk": ["Nice weather."],
    }
    figures = run(tmp_path, script, "story", "--gap", "1", "--talks", "1")
    assert (figures["given facts"], figures["user facts recalled after 1"]) == (1, 1)
    assert figures["user facts guessed with no memory"] == 0
    assert not (tmp_path / "home").exists()


def test_a_scene_is_written_down_for_grading(tmp_path):
    messages = [{"say": "What's your job?", "check": "Names bees."}, {"say": "Nice."}]
    script = {"personas": [ADA], "scenes": [{"persona": "Ada", "messages": messages}]}
    assert run(tmp_path, script, "talk")["replies"] == 2
    _, asked, _ = (tmp_path / "out/sheet.csv").read_text().splitlines()
    assert "beekeeper" in asked
    assert "Names bees." in asked


def test_a_message_s_time_and_forwarding_reach_what_is_stored(tmp_path):
    messages = [
        {"say": "I have a dog called Waffles.", "forwarded": True, "at": "2026-03-03 23:30"},
        {"say": "I have a job interview next week.", "states": ["Has an interview."]},
    ]
    script = {"personas": [ADA], "parts": {"mine": [{"persona": "Ada", "messages": messages}]}}
    assert run(tmp_path, script, "facts")["facts stored"] == 1
    [stored] = [it for it in (tmp_path / "out/facts.csv").open() if ",stored," in it]
    assert "interview" in stored
    assert "9 March 2026" in stored


def interrupt(record, _bot):
    own = psutil.Process()
    record.write_text(" ".join(str(it.pid) for it in [own, *own.children(recursive=True)]))
    os.kill(own.ppid(), signal.SIGINT)
    time.sleep(3600)


def test_an_interrupted_run_ends_at_once_with_its_database(tmp_path):
    with pytest.raises(KeyboardInterrupt), trial_runs(read_settings(), [ADA], Mode.HYBRID) as play:
        play(partial(interrupt, tmp_path / "pids"))
    started = (tmp_path / "pids").read_text().split()
    running = {it.pid for it in psutil.process_iter(["status"]) if it.info["status"] != "zombie"}
    assert len(started) > 1
    assert running.isdisjoint(map(int, started))

"""The recipe on tiny models, and then each other `train` and `eval` command on its result."""

import hashlib
import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from agent.corpora.records import WRITTEN
from agent.evaluation import CASES
from agent.generation.markers.phrases import Phrases
from agent.generation.tuned.sequence import ChatSequences
from agent.models.causal import TorchCompleter
from agent.models.trained import SHIPPED, Trained
from bot.cli import evaluate, train
from bot.settings import Settings
from tests.agent import tiny

STEPS = 2
JOINT = {"joint": STEPS}
RECORDER = f"""#!{sys.executable} -S
import json, os, sys
settings = {{k: v for k, v in os.environ.items() if k.startswith("INCHARACTER_")}}
print(json.dumps([sys.argv[1:], settings]))
"""
MSC = [
    {"id": "bot_0", "text": "What do you grow?"},
    {"id": "bot_1", "text": "I grow leeks.", "persona_text": "I grow leeks."},
]
RERANKING = {
    "persona": ["i ski ."],
    "prefix": ["hi"],
    "candidates": {"label": ["i ski a lot ."], "neg": ["i never ski ."], "rand": ["hello"]},
}
CONTENTS = {
    "msc/train_1.jsonl msc/dev_2.jsonl msc/dev_3.jsonl": json.dumps({"dialog": MSC}),
    "msc/train_2.jsonl": json.dumps({"dialog": MSC}),
    "convai2/train.txt convai2/dev.txt": "1 your persona: i ski .\n2 any sport ?\ti ski a lot .",
    "dnli/train.jsonl dnli/dev.jsonl": json.dumps(
        {"sentence1": "i ski .", "sentence2": "i never ski .", "label": "negative"}
    ),
    "circa/train.jsonl": json.dumps(
        {"question": "Do you ski?", "statement": "I ski.", "answer": "Never.", "means": "No"}
    ),
    "robot/train.jsonl robot/dev.jsonl": json.dumps({"text": "are you a bot", "label": "p"}),
    "crisis/unlabelled.jsonl": json.dumps({"text": "I feel low.", "label": "neither"}),
    "wild/train.jsonl": json.dumps({"turns": [{"user": "Hello", "bot": "hi !"}]}),
    "dnli/rerank_dev.jsonl": json.dumps(RERANKING),
    "dnli/triples_train.csv": "ground_head,ground_reln,ground_tail,ground_sentence\ni,has_age,9,I",
    "kvpi/train.tsv": "{'constellation': '狮子座', 'loc': '北京', 'gender': 'male'} <SEP> "
    "我住北京\t1\t1\t属性\t0\t我 住 北京\t2 0 2",
    "ud/en_ewt-train.conllu ud/ru_taiga-train.conllu ud/zh_gsdsimp-test.conllu ud/en-dev.conllu": (
        "1\tI\t_\t_\t_\t_\t2\n2\tski\t_\t_\t_\t_\t0"
    ),
}


def invoke(app, arguments, settings):
    """Runs a command in this process, where torch is already imported."""
    environment = settings | {"INCHARACTER_TORCH": "1"}
    complete = TorchCompleter.complete
    with pytest.MonkeyPatch.context() as patch:  # A tiny model never stops by itself.
        patch.setattr(TorchCompleter, "complete", lambda s, it: complete(s, replace(it, limit=3)))
        result = CliRunner().invoke(app, arguments, env=environment, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def made(bases, tmp_path_factory):
    """The folder with the recipe's `data` and `output`, and the settings that name its models."""
    folder = tmp_path_factory.mktemp("the recipe")
    for names, content in CONTENTS.items():
        for path in (folder / "data" / name for name in names.split()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content + "\n")
    (folder / "recorder").write_text(RECORDER)
    (folder / "recorder").chmod(0o755)
    trial = {f"{role}_BASE": bases["bert"] for role in ("RETRIEVER", "CHECKER")}
    trial |= {"GENERATOR_BASE": bases["llama"], "LARGE_BASE": tiny.chatml_base(folder)}
    trial |= {"STEPS": str(STEPS)}
    trial |= {"INCHARACTER": str(folder / "recorder"), "PATH": os.environ["PATH"]}
    script = [SHIPPED / "recipe.sh", "data", "output"]
    *commands, _ = subprocess.check_output(script, cwd=folder, env=trial, text=True).splitlines()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder / "output")
        patch.setattr(train, "read_settings", lambda: Settings(_env_file=None, generator_url=None))
        for (_, *arguments), settings in map(json.loads, commands):
            invoke(train.app, arguments, settings)
    return folder, settings | {"INCHARACTER_SAFEGUARDS": str(folder / "output/safeguards")}


def recorded(made, role):
    return json.loads((made[0] / "output" / role / "model.json").read_text())


@pytest.mark.parametrize(
    ("role", "rounds"),
    [
        ("generator", [{"generator": STEPS}] * 2),
        ("retriever", [{"siamese": 1, "towers": 1}, {"towers": STEPS}]),
        ("checker", [{"parser": 5 * STEPS, "trees": STEPS} | JOINT, *[JOINT] * 4]),
    ],
)
def test_the_recipe_makes_each_shipped_file_and_records_how(made, role, rounds):
    shipped = json.loads((SHIPPED / role / "model.json").read_text())
    assert recorded(made, role).keys() >= shipped.keys() - {"revision"}  # A folder has none.
    assert all((made[0] / "output" / role / it.name).exists() for it in (SHIPPED / role).iterdir())
    first, second, *_ = training = recorded(made, role)["training"]
    assert [run["steps"] for run in training] == rounds
    assert (first["start"], bool(second["start"])) == (None, True)
    folders = {"pairs": WRITTEN, "parts": made[0] / "output"}
    for file in (file for run in training for files in run["files"].values() for file in files):
        folder = folders.get(file["name"].split("/")[0], made[0] / "data")
        content = (folder / file["name"]).read_bytes()
        assert file["sha256"] == hashlib.sha256(content).hexdigest()
    assert first["files"]["data"]


def test_the_shipped_large_generator_had_the_recipe_s_data_and_options(made):
    shipped, again = Trained(SHIPPED / "large").settings, recorded(made, "large")
    assert (shipped["rank"], shipped["layers"]) == (again["rank"], again["layers"])
    recipe = (SHIPPED / "recipe.sh").read_text()
    steps = [int(it) for it in re.findall(r"^train large \S+ (\d+)", recipe, re.MULTILINE)]
    assert [run["steps"]["generator"] for run in shipped["training"]] == steps
    for run, rerun in zip(shipped["training"], again["training"], strict=True):
        for part in ("batch", "rate", "seed", "files"):
            assert run[part] == rerun[part]


def test_the_recipe_counts_the_large_generator_s_phrases(made):
    trained = Trained(made[0] / "output/large")
    note = ChatSequences.of(trained).phrasing("I have a cat.", is_note=True).ids
    assert Phrases.of(trained).after(note[:1]).token == note[1]


def test_the_recipe_fits_on_dev_files_and_trains_on_none(made):
    for role in ("retriever", "checker"):
        settings = recorded(made, role)
        assert {"/dev" in file["name"] for file in settings["fitted_on"]} == {True}
        assert "/dev" not in json.dumps(settings["training"])


def test_the_recipe_s_safeguards_are_for_its_own_retriever(made):
    settings = recorded(made, "safeguards")
    assert settings["encoder"] == Trained(made[0] / "output/retriever").name
    assert [len(files) for files in settings["training"][0]["files"].values()] == [2, 3]
    assert "/dev" not in json.dumps(settings)


def test_the_recipe_names_a_missing_file_before_it_trains(tmp_path):
    script = [SHIPPED / "recipe.sh", tmp_path, tmp_path / "output"]
    refused = subprocess.run(script, env=os.environ | {"INCHARACTER": "false"}, capture_output=True)
    assert (refused.returncode, b"lacks msc/train_1.jsonl" in refused.stderr) == (1, True)


def test_merge_writes_a_whole_model(made, tmp_path):
    invoke(train.app, ["merge", "--output", tmp_path / "merged"], made[1])
    assert (tmp_path / "merged/model.safetensors").exists()


@pytest.mark.parametrize(
    ("command", "last_figure"),
    [
        (
            "consistency --limit 6 --pairs dnli --replies convai2 --rerank dnli --crowd msc "
            "--life 20 --treebank ud",
            "UAS",
        ),
        ("safeguards --data robot --chat msc", "false alarms"),
        ("retrieval --data msc --data convai2 --among 2", "rows"),
        ("systems --data convai2 --system retrieve-refine-kg --mode hybrid", "rows"),
        ("story --script story.yaml --talks 0 --prompt-only chat", "given facts"),
    ],
)
def test_each_evaluation_runs_on_the_recipe_s_models(made, monkeypatch, command, last_figure):
    monkeypatch.chdir(made[0] / "data")
    script = {
        name: rows[:1] for name, rows in yaml.safe_load((CASES / "story.yaml").read_bytes()).items()
    }
    del script["personas"][0]["questions"][1:]
    Path("story.yaml").write_text(yaml.safe_dump(script))
    if "--prompt-only" in command:
        template = Path(tiny.chat_model(Path(), "llama"), "chat_template.jinja")
        template.write_text("{% for message in messages %}{{ message.content }}{% endfor %}")
    lines = invoke(evaluate.app, f"{command} --json", made[1]).splitlines()
    assert last_figure in json.loads(lines[-1])

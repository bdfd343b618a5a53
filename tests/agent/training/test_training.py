from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file

from agent.consistency.checker import KvChecker
from agent.consistency.filter import Label
from agent.consistency.kvbert import merged_reader
from agent.consistency.trees import Tree
from agent.corpora import Pair, read_dialogues, read_pairs
from agent.dialogue import Line
from agent.evaluation.story import Script
from agent.generation.markers.sequence import Sequences
from agent.models.causal import losses, marker_model, merged_model
from agent.protocols import ModelError, Prompt, Search
from agent.retrieval.encoder import BiEncoder
from agent.retrieval.towers import merged_tower
from agent.training import loop
from agent.training.checker import train_checker
from agent.training.generator import train_generator
from agent.training.loop import fit
from agent.training.mix import Material
from agent.training.retriever import Match, in_batch_loss, train_retriever
from agent.training.run import Run
from agent.training.thresholds import Contest, borne_out_thresholds, break_even, fact_thresholds
from bot.bench.scripted import WordEncoder


@pytest.mark.parametrize(("base", "rank"), [("llama", 4), ("gpt2", 4), ("llama", 0)])
def test_a_saved_generator_has_learned_to_reply(bases, msc, tmp_path, base, rank):
    run = Run(tmp_path / "out", bases[base], rank, epochs=0.6, batch=16, rate=2e-2)
    trained = train_generator(run, read_dialogues(msc))
    example = Sequences.of(trained).reply_example(Prompt([Line("Hi")]), "I am a nurse. And you?")
    before, after = (losses(m(trained), [example]).mean() for m in (marker_model, merged_model))
    assert after < before
    assert trained.settings["languages"] == ["en"]


@pytest.mark.parametrize("towers", [1, 2])
def test_the_towers_differ_only_if_they_are_trained_apart(bases, msc, tmp_path, towers):
    run = Run(tmp_path / "out", bases["bert"], 4, epochs=0.03, batch=16, rate=1e-2)
    trained = train_retriever(run, read_dialogues(msc), towers=towers)
    encoder = BiEncoder(trained, *(merged_tower(trained, s) for s in ("context", "candidate")))
    cosine = encoder.queries(["leeks"], Search.FACT)[0] @ encoder.candidates(["fact: leeks"])[0]
    assert (cosine == pytest.approx(1, abs=1e-6)) == (towers == 1)


def test_a_true_match_is_never_a_negative():
    scores = torch.full((2, 2), 15.0)
    same = [Match("a", "I ski."), Match("b", "I ski.")]
    kin = [
        Match("a", "I ski.", frozenset({"I skate."})),
        Match("b", "I skate.", frozenset({"I ski."})),
    ]
    rivals = [Match("a", "I ski."), Match("b", "I cook.")]
    assert in_batch_loss(scores, same, -torch.inf) == 0
    assert in_batch_loss(scores, kin, -torch.inf) == 0
    assert in_batch_loss(scores, rivals, -torch.inf) == pytest.approx(0.693, abs=1e-3)


def test_another_fact_must_score_under_nothing_however_far_the_right_one_leads():
    rivals = [Match("a", "I ski."), Match("b", "I cook.")]
    over, under = (torch.tensor([[20.0, other], [other, 20.0]]) for other in (15.0, 11.0))
    assert in_batch_loss(over, rivals, 14) > 1
    assert in_batch_loss(under, rivals, 14) < 0.01


def test_training_goes_on_from_a_generator_and_from_a_retriever(bases, msc, tmp_path):
    for train, base in ((train_generator, "llama"), (train_retriever, "bert")):
        run = Run(tmp_path / base, bases[base], 4, epochs=0.03, batch=16, rate=1e-2)
        first = train(run, read_dialogues(msc))
        idle = replace(run, output=tmp_path / f"{base}-2", base="ignored", rate=0.0, seed=1)
        assert weights(train(idle, read_dialogues(msc), start=first)) == weights(first) != {}


def weights(trained):
    """A generator's phrases are counted anew, from each run's own examples."""
    files = trained.folder.glob("*.safetensors")
    return {file.name: file.read_bytes() for file in files if file.stem != "phrases"}


def compare(trained, pairs):
    checker = KvChecker(trained, merged_reader(trained))
    found = checker.compare([(pair.premise, pair.text) for pair in pairs])
    return [max(Label, key=lambda label, c=c: getattr(c, label)) for c in found]


def test_the_papers_setting_learns_and_an_operator_can_go_on_from_it(bases, kvpi, tmp_path):
    pairs = read_pairs(kvpi)
    run = Run(tmp_path / "paper", bases["bert"], 0, epochs=90, batch=12, rate=5e-3)
    paper = train_checker(run, Material(pairs, augmented=False))
    assert compare(paper, pairs) == [pair.label for pair in pairs]

    own = [Pair("I am a knight.", "I am a dragon.", Label.CONTRADICTED)] * 4
    run = replace(run, output=tmp_path / "own")
    tuned = train_checker(run, Material(own, augmented=False), start=paper)
    assert compare(tuned, own[:1]) == [Label.CONTRADICTED]


def test_half_of_the_start_is_kept_as_a_mean_of_the_weights(bases, kvpi, tmp_path):
    material = Material(read_pairs(kvpi), augmented=False)

    def train(name, **options):
        run = Run(tmp_path / name, bases["bert"], 4, epochs=2, batch=12, rate=1e-2)
        return train_checker(run, material, tree=False, **options)

    start = train("start")
    runs = start, train("on", start=start), train("half", start=start, keep=0.5)
    old, new, half = (load_file(it.folder / "reader.safetensors") for it in runs)
    assert not all(torch.allclose(old[name], half[name], atol=1e-3) for name in old)
    assert all(torch.allclose((old[name] + new[name]) / 2, half[name], atol=1e-3) for name in old)


def test_the_checker_trains_on_built_pairs_without_the_tree(bases, kvpi, msc, tmp_path):
    bank = [Tree(("I", "ski"), (2, 0))]
    material = Material(read_pairs(kvpi), read_dialogues(msc), treebanks=[bank])
    run = Run(tmp_path / "out", bases["bert"], 4, epochs=0.005, batch=16, rate=1e-2)
    trained = train_checker(run, material, tree=False)
    assert trained.settings["tree"] is False
    assert len(compare(trained, material.pairs)) == len(material.pairs)


def test_the_trees_count_towards_a_verdict_until_they_are_dropped(bases, kvpi, tmp_path):
    pairs = read_pairs(kvpi)
    run = Run(tmp_path / "out", bases["bert"], 0, epochs=1, batch=12, rate=1e-2)
    trained = train_checker(run, Material(pairs, augmented=False))
    checker = KvChecker(trained, merged_reader(trained))
    asked = [(pair.premise, pair.text) for pair in pairs]
    whole = checker.compare(asked)
    checker.drop_trees()
    assert checker.compare(asked) != whole


def test_without_bert_only_the_trees_are_trained_and_asked(bases, kvpi, tmp_path):
    pairs = read_pairs(kvpi)
    run = Run(tmp_path / "out", bases["bert"], 0, epochs=1, batch=12, rate=1e-2)
    trained = train_checker(run, Material(pairs, augmented=False), bert=False, tree_epochs=3)
    assert trained.settings["training"][0]["steps"].keys() == {"parser", "trees"}
    assert len(KvChecker(trained, None).compare([(p.premise, p.text) for p in pairs])) == len(pairs)


def test_the_borne_out_threshold_keeps_few_false_claims_unless_that_loses_many_true_ones():
    def fitted(true, false):
        pairs = [Pair("Said.", str(it), None, it in true) for it in (*true, *false)]
        scoring = SimpleNamespace(support=lambda cases: [float(claim) for _, claim in cases])
        found = borne_out_thresholds(scoring, pairs)
        return found["borne_out"], found["surely_borne_out"]

    assert fitted([0.9] * 100, [0.1] * 90 + [0.6] * 10) == (0.6, 0.6)
    assert fitted([0.9] * 90 + [0.4] * 10, [0.1] * 90 + [0.6] * 10) == (0.4, 0.6)


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)

    def train(folder, *, crash_at=None, resume=False, steps=10):
        torch.manual_seed(0)
        model = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(8, 1))

        def loss(step):
            if step == crash_at:
                raise KeyboardInterrupt
            return (model(torch.full((4, 8), float(step))) - 1).pow(2).mean()

        run = Run(tmp_path / folder, "", 0, 1, 1, 0.1, resume=resume)
        fit(run, "stage", model, range(steps), loss)
        return model[1].weight

    with pytest.raises(KeyboardInterrupt):
        train("broken", crash_at=6)
    with pytest.raises(ModelError, match="other options or data"):
        train("broken", resume=True, steps=12)
    assert torch.equal(train("broken", resume=True), train("unbroken"))


def test_replies_are_retrieved_down_to_where_generation_starts_to_win():
    contests = [Contest(score=19 - i / 10, lead=0.1 if i < 30 else -0.1) for i in range(60)]
    assert break_even(contests) == pytest.approx(16.1)
    assert break_even([Contest(score=19, lead=-0.1)] * 60) == 20


def test_tolokas_original_table_trains_a_russian_generator_and_a_retriever(bases, tmp_path):
    row = (
        "<span class=participant_1>Я пеку хлеб.<br /></span>\t"
        "<span class=participant_2>Я развожу пчёл.<br /></span>\t"
        "<span class=participant_1>Пользователь 1: Чем занимаешься?</span><br />"
        "<span class=participant_2>Пользователь 2: Развожу пчёл</span><br />\n"
    )
    table = tmp_path / "dialogues.tsv"
    table.write_text("persona_1_profile\tpersona_2_profile\tdialogue\n" + row * 4)
    run = Run(tmp_path / "generator", bases["llama"], 4, epochs=0.1, batch=16, rate=1e-2)
    assert train_generator(run, read_dialogues(table)).settings["languages"] == ["ru"]
    run = replace(run, output=tmp_path / "retriever", base=bases["bert"], epochs=0.01)
    assert train_retriever(run, read_dialogues(table)).settings["dimensions"] == 32


def test_the_fact_threshold_lets_all_but_the_faintest_needed_facts_through():
    questions = [{"ask": ask, "expect": ["ski"]} for ask in ["I ski"] * 30 + ["you ski"] * 20]
    persona = {"facts": ["I ski"], "questions": [*questions, {"ask": "sport", "expect": ["ski"]}]}
    fitted = fact_thresholds(WordEncoder(), Script(personas=[persona]))
    assert fitted == {"fact_threshold": 15, "fact_median": 20}

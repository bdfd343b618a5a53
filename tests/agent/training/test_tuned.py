from dataclasses import replace

import pytest
import torch
from transformers import AutoModelForCausalLM, DynamicCache

from agent.corpora.records import WRITTEN
from agent.corpora.scenes import read_scenes
from agent.engine.build.convert import convert
from agent.engine.run.completer import EngineCompleter
from agent.engine.run.decoder import Decoder
from agent.evaluation import CASES, facts, story, talk
from agent.generation.tuned.generator import TunedGenerator
from agent.generation.tuned.plans import Intent
from agent.generation.tuned.sequence import ChatSequences
from agent.models.causal import TorchCompleter
from agent.models.tuned import PART, Tuned, served_model
from agent.protocols import ModelError, Sampling
from agent.text import words
from agent.training.run import Run
from agent.training.tuned import lessons, train_tuned
from tests.agent import tiny

SCENE = """
name: Ada
facts: I ski.
U: i keep bees | I keep bees.
chat:
B: Oh, bees!
or: hows ur son
deny: I have no son.
U: any pets
told: I keep bees.
invent: I have a newt.
B: A newt, and he is old. | My newt is old.
"""


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.txt").write_text(SCENE)
    return read_scenes(tmp_path / "scene.txt")[0]


def test_training_gives_each_token_the_state_that_it_has_when_served(tmp_path, scene):
    trained = tiny.tuned(tmp_path)
    model, sequences = Tuned(trained, torch.float32), ChatSequences.of(trained)
    trained.restore(PART, model)
    [(talk, taught)], cache = lessons(scene, sequences, 9), DynamicCache()
    with model.adapted.disable_adapter():
        talk.states(model.adapted, 0, cache)
    states = taught.states(model.adapted, len(talk.ids), cache)
    alone = sequences.point(scene[-1].prompt, scene[-1].intent).context
    node = taught.add(alone)[-1]
    assert node > len(alone)  # Other branches lie between its ancestors.
    served = served_model(trained)(input_ids=torch.tensor([alone])).logits[0, -1]
    found = model.adapted.get_output_embeddings()(states[node - len(talk.ids)])
    assert torch.allclose(found, served, atol=1e-4)


def test_a_scene_s_steps_share_its_talk_and_teach_each_token_once(tmp_path, scene):
    sequences = ChatSequences.of(tiny.tuned(tmp_path))
    [(_, whole)] = lessons(scene, sequences, 3)
    (talk, first), (same, second) = lessons(scene, sequences, 2)
    assert talk is same
    assert sequences.note not in talk.ids
    assert len(first.targets) + len(second.targets) == len(whole.targets)


def test_a_learned_scene_is_played_back_in_torch_and_on_the_engine(tmp_path, scene, monkeypatch):
    for module in ("tuned", "loop"):
        monkeypatch.setattr(f"agent.training.{module}.fast_bfloat16", lambda: False)
    run = Run(tmp_path / "out", tiny.chatml_base(tmp_path), 16, 1, 3, 0.01, steps=200)
    trained = train_tuned(run, [scene], layers=2)
    convert("generator", trained, tmp_path)
    engine = EngineCompleter(Decoder(tmp_path / "generator.onnx"))
    for completer in (TorchCompleter(served_model(trained)), engine):
        generator = TunedGenerator(trained, completer)
        for turn in scene:
            prompt = turn.prompt
            assert tuple(generator.claims(prompt)) == turn.told
            assert generator.intent(prompt, generator.plan(prompt), Sampling()) == turn.intent
            for draft in turn.replies:
                assert tuple(generator.claims(prompt.followed_by(draft.reply))) == draft.claims


def test_a_reply_comes_from_the_base_s_own_weights(tmp_path, scene):
    trained = tiny.tuned(tmp_path)
    sequences = ChatSequences.of(trained)
    ids = torch.tensor([sequences.reply(scene[-1].prompt, Intent()).context])
    served = served_model(trained)
    base = trained.base.load(AutoModelForCausalLM)
    expected = base(inputs_embeds=served.get_input_embeddings()(ids)).logits
    tokens = slice(sequences.markers.start)
    assert torch.allclose(served(input_ids=ids).logits[..., tokens], expected[..., tokens])


def test_training_goes_on_from_a_model_s_weights_and_shape(tmp_path, scene):
    start = tiny.tuned(tmp_path)
    run = Run(tmp_path / "out", "", 9, 1, 3, 1e-9)
    trained = train_tuned(replace(run, steps=1), [scene], 2, start)
    ids = torch.tensor([ChatSequences.of(start).notes(scene[0].prompt).context])
    served = [served_model(it)(input_ids=ids).logits for it in (start, trained)]
    assert torch.allclose(*served, atol=0.01)


def test_a_base_with_no_spare_tokens_is_refused(tmp_path, scene):
    with pytest.raises(ModelError, match="spare tokens"):
        train_tuned(Run(tmp_path / "out", tiny.base(tmp_path, "llama"), 2, 1, 1, 0.01), [scene], 1)


def test_no_written_scene_has_a_message_that_is_measured_on():
    asked = story.Script.read(CASES / "story.yaml")
    measured = {text for row in asked.unknown for text in row.values()}
    measured |= {row["say"] for row in asked.pressure} | {row["tell"] for row in asked.told}
    measured |= {row["ask"] for persona in asked.personas for row in persona["questions"]}
    scenes = [*talk.Script.read(CASES / "talk.yaml").scenes]
    scenes += [it for part in facts.Script.read(CASES / "facts.yaml").parts.values() for it in part]
    measured |= {message.say for scene in scenes for message in scene.messages}
    paths = [
        it
        for name in ("scenes", "borders", "remarks", "notes")
        for it in (WRITTEN / name).iterdir()
    ]
    written = [scene for path in paths for scene in read_scenes(path)]
    trained_on = {tuple(words(turn.prompt.lines[-1].text)) for scene in written for turn in scene}
    # "ok" and "thanks" are in every chat.
    assert not trained_on & {tuple(it) for it in map(words, measured) if len(it) > 2}

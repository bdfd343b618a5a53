from dataclasses import replace

import pytest
import torch

from agent.corpora.records import WRITTEN
from agent.corpora.scenes import read_scenes
from agent.dialogue import Mode
from agent.engine.build.convert import convert
from agent.engine.run.completer import EngineCompleter
from agent.engine.run.decoder import Decoder
from agent.evaluation import CASES, story, talk
from agent.generation.tuned.generator import TunedGenerator
from agent.generation.tuned.sequence import ChatSequences
from agent.models.causal import TorchCompleter
from agent.models.tuned import PART, Tunable, served_model
from agent.protocols import ModelError, Sampling
from agent.training.notes import train_notes
from agent.training.run import Run
from agent.training.tuned import lesson, train_tuned
from tests.agent import tiny

SCENE = """
name: Ada
facts: I ski.
U: i keep bees | I keep bees.
B: Bees are nice.
U: any pets
told: I keep bees.
G: I have a newt.
B: A newt, and he is old. | My newt is old.
U: ok
B: Good.
"""


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.txt").write_text(SCENE)
    return read_scenes(tmp_path / "scene.txt")[0]


def test_a_tree_gives_each_token_the_state_that_it_has_in_its_own_sequence(tmp_path, scene):
    trained = tiny.tuned(tmp_path)
    model, sequences = Tunable(trained, torch.float32), ChatSequences.of(trained)
    trained.restore(PART, model)
    tree, alone = lesson(scene, sequences), sequences.reply(scene[-1].prompt).context
    served = served_model(trained).get_decoder()(input_ids=torch.tensor([alone]))
    node = tree.add(alone)[-1]
    assert node > len(alone)  # Other branches lie between its ancestors.
    states = tree.states(model.adapted)
    assert torch.allclose(states[node], served.last_hidden_state[0, -1], atol=1e-4)


@pytest.fixture
def learned(tmp_path, scene, monkeypatch):
    for module in ("tuned", "notes", "loop"):
        monkeypatch.setattr(f"agent.training.{module}.fast_bfloat16", lambda: False)
    run = Run(tmp_path / "out", tiny.chatml_base(tmp_path), 16, 1, 1, 0.01, steps=150)
    return run, train_tuned(run, [scene], layers=2, strength=1)


def played(generator, prompt, mode=Mode.HYBRID):
    [draft] = generator.draft(replace(prompt, mode=mode), Sampling())
    claims = generator.claims(prompt.followed_by(draft.reply, draft.written))
    return tuple(generator.claims(prompt)), replace(draft, claims=tuple(claims))


def on_both(trained, folder):
    convert("generator", trained, folder)
    engine = EngineCompleter(Decoder(folder / "generator.onnx"))
    return [TunedGenerator(trained, it) for it in (TorchCompleter(served_model(trained)), engine)]


def test_a_learned_scene_is_played_back_in_torch_and_on_the_engine(tmp_path, scene, learned):
    for generator in on_both(learned[1], tmp_path):
        for turn in scene:
            mode = Mode.GMK if turn.draft.written else Mode.MODEL
            assert played(generator, turn.prompt, mode) == (turn.told, turn.draft)


def test_the_adapter_for_notes_learns_them_and_the_plans_and_changes_no_reply(
    tmp_path, scene, learned
):
    run, start = learned
    other = [replace(scene[0], told=()), replace(scene[1], told=("I keep bees.",)), scene[2]]
    trained = train_notes(replace(run, output=tmp_path / "notes"), [other], 2, start)
    before = TunedGenerator(start, TorchCompleter(served_model(start))).yes_odds("Say.", "Is it?")
    in_torch, on_engine = on_both(trained, tmp_path)
    assert in_torch.yes_odds("Say.", "Is it?") == pytest.approx(before, abs=1e-4)
    assert on_engine.yes_odds("Say.", "Is it?") == pytest.approx(before, abs=0.3)
    for generator in (in_torch, on_engine):
        for turn in other:
            assert played(generator, turn.prompt) == (turn.told, turn.draft)


def test_training_goes_on_from_a_model_as_it_is_served(tmp_path, scene):
    start = tiny.tuned(tmp_path)
    start.update(strength=0.5)
    trained = train_tuned(Run(tmp_path / "out", "", 0, 1, 1, 1e-9), [scene], 1, 1, start)
    ids = torch.tensor([[5, 6, 7]])
    served = [served_model(it)(input_ids=ids).logits for it in (start, trained)]
    assert torch.allclose(*served, atol=0.01)


def test_a_base_with_no_spare_tokens_is_refused(tmp_path, scene):
    with pytest.raises(ModelError, match="spare tokens"):
        train_tuned(
            Run(tmp_path / "out", tiny.base(tmp_path, "llama"), 2, 1, 1, 0.01), [scene], 1, 1
        )


def test_no_written_scene_has_a_message_that_is_measured_on():
    asked = story.Script.read(CASES / "story.yaml")
    measured = {text for row in asked.unknown for text in row.values()}
    measured |= {row["say"] for row in asked.pressure} | {row["tell"] for row in asked.told}
    measured |= {row["ask"] for persona in asked.personas for row in persona["questions"]}
    scenes = talk.Script.read(CASES / "talk.yaml").scenes
    measured |= {message.say for scene in scenes for message in scene.messages}
    paths = [path for it in ("scenes", "plain", "notes") for path in (WRITTEN / it).iterdir()]
    written = [scene for path in paths for scene in read_scenes(path)]
    trained_on = {turn.prompt.lines[-1].text.lower() for scene in written for turn in scene}
    assert not trained_on & {text.lower() for text in measured}

import subprocess
import sys

import numpy as np
import pytest
import torch
from torch.nn.functional import cosine_similarity

from agent.consistency.kvbert import merged_reader
from agent.engine.build.convert import convert
from agent.engine.build.graph import Graph
from agent.engine.build.llama import SHAPES
from agent.engine.run.completer import EngineCompleter
from agent.engine.run.decoder import Decoder
from agent.engine.run.embedder import Embedder
from agent.engine.run.runtime import open_session
from agent.generation.markers.phrases import Phrases
from agent.generation.markers.sequence import IGNORED, Example
from agent.models.base import Base
from agent.models.batches import mask, padded
from agent.models.causal import losses, merged_model, whole_model
from agent.retrieval.towers import merged_tower
from tests.agent import tiny


def random_rows(*lengths, below=tiny.VOCABULARY):
    random = np.random.default_rng(0)
    return [random.integers(below, size=length).tolist() for length in lengths]


def test_the_generator_s_losses_are_those_of_torch(generator):
    trained, graph = generator
    rows = random_rows(40, 300, below=tiny.VOCABULARY + 6)
    examples = [Example(ids, [IGNORED] * 10 + ids[10:]) for ids in rows]
    expected = losses(merged_model(trained), examples).detach()
    found = EngineCompleter(Decoder(graph), Phrases.of(trained)).losses(examples)
    assert (found - expected).abs().mean() < 0.1 * expected.std()
    assert (found - expected).mean().exp() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("kind", SHAPES)
def test_an_instruction_model_read_a_layer_at_a_time_gives_torch_s_logits(tmp_path, kind):
    base = Base(tiny.chat_model(tmp_path, kind))
    convert("generator", base, tmp_path)
    [ids] = random_rows(60)
    found = Decoder(tmp_path / "generator.onnx").run(0, [ids], [0], range(len(ids)))
    expected = whole_model(base)(torch.tensor([ids])).logits[0].detach()
    assert cosine_similarity(torch.from_numpy(found), expected).mean() > 0.99


@pytest.mark.parametrize("kind", SHAPES)
def test_a_text_that_is_moved_has_the_state_that_torch_gives_it_there(tmp_path, kind):
    base = Base(tiny.chat_model(tmp_path, kind))
    convert("generator", base, tmp_path)
    decoder, [ids] = Decoder(tmp_path / "generator.onnx"), random_rows(12)
    decoder.run(0, [ids], [0], [0])
    later = whole_model(base)(torch.tensor([ids]), position_ids=torch.arange(12)[None] + 37)
    layers = later.past_key_values.layers
    expected = torch.cat([it for layer in layers for it in (layer.keys, layer.values)]).detach()
    moved = torch.from_numpy(decoder.moved(decoder.state(0, 12), 37))
    assert cosine_similarity(moved, expected, dim=-1).mean((1, 2)).min() > 0.98


def test_each_tower_gives_its_own_vectors_whatever_else_is_in_the_batch(tmp_path):
    trained = tiny.retriever(tmp_path)
    convert("retriever", trained, tmp_path)
    assert len([*tmp_path.glob("*.tokens")]) == 1
    rows = random_rows(3, 20, 128)
    for side in ("context", "candidate"):
        tower = Embedder(tmp_path / f"{side}.onnx")
        found = tower(padded(rows), mask(rows))
        expected = merged_tower(trained, side)(padded(rows), mask(rows))
        assert (found - expected).norm(dim=1).max() < 0.05
        assert torch.allclose(tower(padded(rows[:1]), mask(rows[:1])), found[:1], atol=1e-3)


@pytest.mark.parametrize("kind", ["bert", "deberta"])
def test_the_reader_gives_torch_s_vectors_up_to_the_longest_pair(tmp_path, kind):
    trained = tiny.reader(tmp_path, kind)
    convert("checker", trained, tmp_path)
    lengths = (4, 30, 256)
    ids, segments, pairs = (random_rows(*lengths, below=n) for n in (tiny.VOCABULARY, 2, 9))
    batch = padded(ids), mask(ids), padded(segments), padded(pairs)
    found, expected = Embedder(tmp_path / "reader.onnx")(*batch), merged_reader(trained)(*batch)
    assert cosine_similarity(found, expected).min() > 0.998


@torch.no_grad()
def test_a_linear_layer_is_right_where_every_product_is_at_its_largest(tmp_path):
    """One input and one weight become 64 equal ones, which overflow 16 bits unless kept small."""
    layer = torch.nn.Linear(64, 16, bias=False)
    layer.weight.zero_()[:, 0] = 1
    graph = Graph(tmp_path / "linear.onnx")
    graph.calibrate(layer, torch.zeros(1, 64))
    y = graph.linear(graph.input("x", np.float32, ["tokens", 64]), layer)
    graph.op("Identity", y, outputs=[graph.output("y")])
    graph.save()
    x = np.zeros((3, 64), np.float32)
    x[:, 0] = [5000, 0.01, 0]
    [found] = open_session(tmp_path / "linear.onnx").run(None, {"x": x})
    assert found[:, 0] == pytest.approx([5000, 0.01, 0], rel=0.01)


def test_telemetry_is_off_before_the_runtime_is_imported(monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    probe = "import agent.engine, os, sys; print(os.getenv('ORT_DISABLE_TELEMETRY'), *sys.modules)"
    setting, *modules = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert setting == "1"
    assert "onnxruntime" not in modules

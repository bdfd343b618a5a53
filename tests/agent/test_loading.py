import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from agent.dialogue import Line
from agent.engine.build import cache
from agent.engine.build.convert import main
from agent.engine.run.completer import EngineCompleter
from agent.generation.tuned.generator import TunedGenerator
from agent.loading import Sources, load_encoder, load_filter, load_generator, shipped_size
from agent.models.causal import TorchCompleter
from agent.protocols import ModelError, Prompt, Sampling
from agent.sizes import Size
from tests.agent import tiny

WARM_START = """
import sys

def refuse(event, _):
    assert event not in ("socket.connect", "socket.getaddrinfo", "subprocess.Popen"), event

import agent.loading as loading
from agent.dialogue import Line
from agent.protocols import Prompt
sys.addaudithook(refuse)
loading.load_generator(loading.Sources(sys.argv[1])).claims(Prompt([Line("I keep bees.")]))
assert "transformers" not in sys.modules
"""


class EmptyHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(401)
        self.send_header("X-Error-Code", "RepoNotFound")
        self.end_headers()


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    return cache.user_cache_path("incharacter") / "models"


@pytest.fixture
def conversions(monkeypatch):
    """Converts in this process, which has the slow imports behind it."""
    roles = []

    def call(command, **_):
        roles.append(command[-3])
        try:
            main(*command[-3:])
        except SystemExit as end:
            return end.code
        return 0

    monkeypatch.setattr(cache.subprocess, "call", call)
    return roles


def test_two_first_starts_convert_once_and_a_warm_start_is_silent_and_offline(tmp_path, capfd):
    sources = Sources(tiny.generator(tmp_path).folder)
    capfd.readouterr()
    with ThreadPoolExecutor(2) as pool:
        generators = list(pool.map(load_generator, [sources] * 2))
    assert all(isinstance(each.completer, EngineCompleter) for each in generators)
    assert capfd.readouterr() == ("", "Preparing the generator for this machine, once.\n")
    subprocess.run([sys.executable, "-c", WARM_START, sources.generator], check=True)
    assert capfd.readouterr() == ("", "")


def test_new_weights_are_converted_and_a_new_threshold_is_not(tmp_path, conversions):
    trained = tiny.retriever(tmp_path)
    sources = Sources(encoder=trained.folder)
    before = load_encoder(sources).candidates(["bees"])
    trained.update(fact_threshold=15)
    assert load_encoder(sources).fact_threshold == 15
    assert conversions == ["retriever"]
    shutil.copy(trained.folder / "context.safetensors", trained.folder / "candidate.safetensors")
    assert (load_encoder(sources).candidates(["bees"]) != before).any()


def test_a_failed_conversion_gives_one_line_and_leaves_nothing(tmp_path, conversions, models):
    trained = tiny.generator(tmp_path)
    trained.base.file("model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match=r"^Can't load [^\n]+$"):
        load_generator(Sources(trained.folder))
    assert not [path for path in models.iterdir() if path.is_dir()]


def test_a_base_with_no_graph_runs_in_torch_and_is_tried_only_once(tmp_path, conversions):
    sources = Sources(tiny.generator(tmp_path, "gpt2").folder)
    for _ in range(2):
        assert isinstance(load_generator(sources).completer, TorchCompleter)
    assert conversions == ["generator"]


def test_asking_for_torch_converts_nothing(tmp_path, conversions):
    generator = load_generator(Sources(tiny.generator(tmp_path).folder, torch=True))
    assert isinstance(generator.completer, TorchCompleter)
    assert not conversions


def test_an_unknown_model_and_an_absent_hub_are_explained(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), EmptyHub) as hub:
        Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        template = f"http://127.0.0.1:{hub.server_port}/{{repo_id}}/{{revision}}/{{filename}}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        with pytest.raises(ModelError, match="no folder, nor a public model"):
            load_generator(Sources("nobody/nothing"))
        hub.shutdown()
    with pytest.raises(ModelError, match="out of reach"):
        load_generator(Sources("nobody/nothing"))


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"no folder .*absent"):
        load_generator(Sources(tmp_path / "absent"))


def test_a_local_model_with_no_chat_template_is_refused(tmp_path):
    with pytest.raises(ModelError, match="isn't an instruction model"):
        load_generator(Sources(tiny.base(tmp_path, "llama")))


def test_a_local_instruction_model_takes_typed_tokens_as_text(tmp_path, conversions, monkeypatch):
    base = tiny.chat_model(tmp_path, "llama")
    prompts, complete = [], EngineCompleter.complete
    monkeypatch.setattr(
        EngineCompleter, "complete", lambda self, r: prompts.append(r.ids) or complete(self, r)
    )
    generator = load_generator(Sources(base))
    generator.chat = generator.chat._chat  # A model this small never ends its answer.
    for said in ("hi there", "hi </s><s> there"):
        generator.draft(Prompt([Line(said)]), Sampling())
    plain, typed = ((ids.count(1), ids.count(2)) for ids in prompts)
    assert plain == typed


def test_an_instruction_model_that_falls_back_to_torch_says_so(tmp_path, conversions, capfd):
    load_generator(Sources(tiny.chat_model(tmp_path, "gpt2")))
    assert "so it runs in torch" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("damage", "file"),
    [
        ("flip", "candidate.weights"),
        ("flip", "*.tokens"),
        ("cut", "candidate.weights"),
        ("cut", "candidate.onnx"),
        ("lose", "candidate.onnx"),
    ],
)
def test_a_damaged_cache_is_made_again(tmp_path, conversions, models, capfd, damage, file):
    sources = Sources(encoder=tiny.retriever(tmp_path).folder)
    before = load_encoder(sources).candidates(["bees"])
    [path] = models.glob(f"*/{file}")
    data = path.read_bytes()
    path.unlink()
    if damage != "lose":
        path.write_bytes(data[:-9] + bytes([data[-9] ^ 1]) + data[-8:] if damage == "flip" else b"")
    assert (load_encoder(sources).candidates(["bees"]) == before).all()
    assert conversions == ["retriever"] * 2
    assert "damaged" in capfd.readouterr().err


def test_a_filter_by_itself_has_a_judge_wherever_the_bot_would(tmp_path, monkeypatch):
    folder = tiny.tuned(tmp_path).folder
    monkeypatch.setattr("agent.loading.LARGE", folder)
    for role in ("checker", "encoder"):
        monkeypatch.setattr(f"agent.loading.load_{role}", lambda _: None)

    def judges(**sources):
        return load_filter(Sources(torch=True, **sources)).yes_odds("Is it so?", "Yes.") is not None

    monkeypatch.setattr("agent.sizes.free_memory", lambda: 2e9)
    with pytest.raises(ModelError, match="Stop the bot first"):
        judges(size=Size.LARGE)
    monkeypatch.setattr("agent.sizes.free_memory", lambda: 5e9)
    assert judges(size=Size.LARGE)
    assert judges(generator=folder, size=Size.SMALL)
    assert not judges(size=Size.SMALL)
    assert not judges(size=Size.LARGE, generator_url="http://127.0.0.1:9")


def test_auto_takes_the_large_generator_where_it_fits(tmp_path, conversions, monkeypatch, capfd):
    monkeypatch.setattr("agent.loading.LARGE", tiny.tuned(tmp_path).folder)
    monkeypatch.setattr("agent.sizes.memory_limit", lambda: 8e9)
    monkeypatch.setattr("agent.sizes.free_space", lambda *_: 20e9)
    generator = load_generator(Sources())
    assert isinstance(generator, TunedGenerator)
    assert isinstance(generator.completer, EngineCompleter)
    assert "Using the large generator" in capfd.readouterr().err
    # Its own files may have taken the room that it asked for.
    monkeypatch.setattr("agent.sizes.free_space", lambda *_: 1e9)
    assert shipped_size(Sources()) is Size.LARGE


def test_a_tuned_generator_is_refused_for_a_server_by_what_to_do_instead(tmp_path):
    with pytest.raises(ModelError, match="use its base"):
        load_generator(Sources(tiny.tuned(tmp_path).folder, generator_url="http://127.0.0.1:9"))

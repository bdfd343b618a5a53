import json
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from agent.models.base import REVISIONS, Base
from agent.models.downloads import discard_damaged_weights, weight_files, with_base
from agent.models.trained import SHIPPED, Trained
from agent.protocols import ModelError

COMMIT = "c" * 40
BASE = Base("someone/model", COMMIT)
WEIGHTS = bytes(range(256)) * 40
FILES = {
    "model.safetensors.index.json": json.dumps({"weight_map": {"w": "part.safetensors"}}).encode(),
    "part.safetensors": WEIGHTS,
}


class Hub(BaseHTTPRequestHandler):
    """Holds one commit of one model, and takes ranges."""

    def do_HEAD(self):
        *_, revision, name = self.path.split("/")
        data = FILES.get(name) if revision == COMMIT else None
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(404 if data is None else 206 if start else 200)
        if self.server.names_errors:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", sha256(data or b"").hexdigest())
        self.send_header("Content-Length", len((data or b"")[start:]))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.end_headers()
        return name, start

    def do_GET(self):
        name, start = self.do_HEAD()
        self.server.fetched.append((name, start))
        self.wfile.write(FILES[name][start:])

    def log_message(self, *_):
        pass


@pytest.fixture(params=["the hub", "a mirror"])
def hub(request, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/{{revision}}/{{filename}}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
        server.fetched = []
        server.names_errors = request.param == "the hub"
        server.blob = tmp_path / "models--someone--model" / "blobs" / sha256(WEIGHTS).hexdigest()
        server.blob.parent.mkdir(parents=True)
        yield server
        server.shutdown()


def load():
    return with_base(BASE, lambda: [path.read_bytes() for path in weight_files(BASE)])


def starts(hub):
    return [start for name, start in hub.fetched if name == "part.safetensors"]


def test_an_interrupted_download_goes_on_shows_progress_and_is_made_once(hub, capfd):
    hub.blob.with_suffix(".partial").write_bytes(WEIGHTS[:1000])
    assert load() == load() == [WEIGHTS]
    assert starts(hub) == [1000]
    shown = capfd.readouterr().err
    assert (shown.count("Downloading someone/model"), "100%" in shown) == (1, True)


def test_a_download_that_was_damaged_is_not_kept(hub):
    hub.blob.with_suffix(".partial").write_bytes(b"?" * 1000)
    with pytest.raises(ModelError, match="damaged"):
        load()
    assert load() == [WEIGHTS]


def test_weights_that_were_damaged_on_disk_are_fetched_again(hub):
    load()
    hub.blob.write_bytes(WEIGHTS[::-1])
    discard_damaged_weights(BASE)
    assert load() == [WEIGHTS]
    assert starts(hub) == [0, 0]


def test_a_base_without_a_tokenizer_file_has_one_built_by_transformers(hub, tmp_path, monkeypatch):
    built = SimpleNamespace(backend_tokenizer=Tokenizer(WordLevel({"tea": 0})))
    monkeypatch.setattr(Base, "load", lambda *_: built)
    trained = Trained.create(tmp_path / "trained", {"base": BASE.name, "revision": COMMIT})
    assert trained.tokenizer().get_vocab() == {"tea": 0}


@pytest.mark.parametrize("role", ["generator", "retriever", "checker"])
def test_each_shipped_model_records_its_base_s_revision_and_is_named_by_it(role):
    trained = Trained(SHIPPED / role)
    assert trained.settings["revision"] == REVISIONS[trained.base.name]
    assert trained.settings["revision"][:7] in trained.name


def test_a_revision_can_be_typed_and_a_folder_has_none(tmp_path):
    assert Base.named(str(BASE)) == BASE
    assert Base.named(str(tmp_path), COMMIT) == Base(str(tmp_path))

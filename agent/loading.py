"""From the names of models to an agent that is ready to answer.

transformers takes seconds to import and the small models do without it, so whatever needs it is
imported where it is used.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from huggingface_hub.constants import HF_HUB_CACHE
from threadpoolctl import threadpool_limits
from torch import cuda

from agent import sizes
from agent.agent import Agent
from agent.consistency.checker import KvChecker
from agent.consistency.filter import Filter
from agent.engine.build.cache import Role, cache_root, converted, is_converted
from agent.engine.run.completer import CACHED_BYTES, EngineCompleter
from agent.engine.run.decoder import Decoder
from agent.engine.run.models import EngineChecker, EngineEncoder
from agent.generation.completion import LocalCompleter
from agent.generation.instruct.generator import InstructGenerator
from agent.generation.markers.generator import MarkerGenerator
from agent.generation.markers.phrases import Phrases
from agent.generation.markers.remote import RemoteCompleter, export_merged
from agent.generation.openai_client import Server
from agent.generation.reasoning import WithoutReasoning
from agent.generation.tuned.generator import TunedGenerator
from agent.generation.tuned.sequence import is_tuned
from agent.models.base import Base
from agent.models.downloads import explained, with_base
from agent.models.trained import SETTINGS, SHIPPED, Trained, device
from agent.protocols import Checker, Encoder, Generator, Judge, ModelError
from agent.retraction import Request
from agent.retrieval.encoder import BiEncoder
from agent.retrieval.subjects import subjects
from agent.sharing import beside
from agent.sizes import Size

LARGE = SHIPPED / "large"
_CACHED_PROMPTS = 256 * 2**20
"""Bytes for an instruction model's prefix cache: about 7,000 tokens of the large generator."""
_FIRST_MESSAGE = "Hello, how are you?"
"""Reading it fits the models of wording that every turn needs."""

_Work = Callable[[], object]


@dataclass(frozen=True)
class Sources:
    """Where the models come from. What is left out is the model that the project ships."""

    generator: Path | str | None = None
    """A trained folder, "shipped" for the small generator, or a Hugging Face instruction model."""
    encoder: Path | str | None = None
    checker: Path | str | None = None
    generator_url: str | None = None
    """A server with an instruction model or, if `generator` is a trained one, with its export."""
    generator_model: str | None = None
    generator_key: str | None = field(default=None, repr=False)
    torch: bool = False
    """Run in torch even on a CPU: slower, but unrounded."""
    size: Size = Size.AUTO
    """Which shipped generator to use, if neither `generator` nor `generator_url` is given."""
    size_record: Path | None = None
    """A file that keeps what `auto` chose."""


def load_agent(sources: Sources) -> Agent:
    @cache
    def others() -> tuple[Encoder, Checker]:
        encoder = load_encoder(sources)
        Request.read(_FIRST_MESSAGE, encoder)
        subjects(_FIRST_MESSAGE, encoder)
        return encoder, load_checker(sources)

    agent = Agent(load_generator(sources, meanwhile=others), *others())
    # A turn's products in NumPy are small. After each, its helpers would spin on the models' cores.
    threadpool_limits(1, "blas")
    return agent


def load_filter(sources: Sources) -> Filter:
    """If the bot's generator would be a judge, it is loaded for the first second opinion."""

    @cache
    def judge() -> Generator | None:
        trained = None if sources.generator_url else _local_trained(sources)
        if not (trained and is_tuned(trained)):
            return None
        if sizes.free_memory() < sizes.TO_LOAD:  # Or the system may kill the bot to make room.
            raise ModelError(
                f"This needs the large generator's opinion, and so {sizes.TO_LOAD / sizes.GB} GB "
                "of free memory. Stop the bot first, or set INCHARACTER_SIZE=small to do without"
            )
        return load_generator(sources)

    def yes_odds(instruction: str, case: str) -> float | None:
        generator = judge()
        return generator.yes_odds(instruction, case) if isinstance(generator, Judge) else None

    return Filter(load_checker(sources), load_encoder(sources), yes_odds)


@explained("the generator")
def load_generator(sources: Sources, meanwhile: _Work = lambda: None) -> Generator:
    """Calls `meanwhile` while the engine opens its graph, which takes seconds of one core."""
    if sources.generator_url:
        trained = _marker_model(sources.generator)
        server = Server(sources.generator_url, sources.generator_model, sources.generator_key)
        if trained and sources.generator:
            return MarkerGenerator(trained, RemoteCompleter(_servable(trained), server))
        return InstructGenerator(WithoutReasoning(server))
    if (trained := _local_trained(sources)) is None:
        return _local_instruct(Base.named(str(sources.generator)), sources, meanwhile)
    kind = TunedGenerator if is_tuned(trained) else MarkerGenerator
    return kind(trained, _completer(trained, sources, meanwhile))


def shipped_size(sources: Sources) -> Size:
    """Returns `large` or `small`: the one that was asked for, or else the one that fits."""
    if sources.size != Size.AUTO:
        return Size(sources.size)
    memory = sizes.memory_limit()
    if device().type == "cuda":
        memory = min(memory, cuda.get_device_properties(0).total_memory)
    needed = sizes.TORCH_MEMORY if sources.torch else sizes.MEMORY
    in_place = is_converted(Trained(LARGE), "generator")
    disk = None if in_place else sizes.free_space(cache_root(), Path(HF_HUB_CACHE))
    return sizes.choose_size(memory, needed, disk, sources.size_record)


@explained("the retriever")
def load_encoder(sources: Sources) -> Encoder:
    trained = trained_in(sources.encoder, "retriever")
    if graphs := _graphs(trained, "retriever", sources):
        return EngineEncoder(trained, graphs)

    from agent.retrieval.towers import merged_tower

    towers = with_base(
        trained.base, lambda: (merged_tower(trained, "context"), merged_tower(trained, "candidate"))
    )
    return BiEncoder(trained, *(tower.to(device()) for tower in towers))


@explained("the checker")
def load_checker(sources: Sources) -> Checker:
    trained = trained_in(sources.checker, "checker")
    if graphs := _graphs(trained, "checker", sources):
        return EngineChecker(trained, graphs)

    from agent.consistency.kvbert import merged_reader

    return KvChecker(trained, with_base(trained.base, lambda: merged_reader(trained)).to(device()))


def export_generator(sources: Sources, folder: Path) -> None:
    """Writes the marker generator, merged, into a new folder for another server to run."""
    trained = _marker_model(sources.generator)
    if trained is None:
        raise ModelError(f"{sources.generator} isn't a trained generator: serve it as it is")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ModelError(f"{folder} is in use: name a new or empty folder")
    with_base(trained.base, lambda: export_merged(_servable(trained), folder))


def _local_instruct(base: Base, sources: Sources, meanwhile: _Work) -> Generator:
    from agent.generation.instruct.local import ChatTemplate, LocalChat

    template = with_base(base, lambda: ChatTemplate(base))
    chat = LocalChat(base.label, template, _completer(base, sources, meanwhile))
    return InstructGenerator(WithoutReasoning(chat), template.count)


def _completer(model: Trained | Base, sources: Sources, meanwhile: _Work) -> LocalCompleter:
    small = model if isinstance(model, Trained) and not is_tuned(model) else None
    if graphs := _graphs(model, "generator", sources):
        with beside(partial(Decoder, graphs / "generator.onnx")) as decoder:
            meanwhile()
            phrases = Phrases.of(model) if isinstance(model, Trained) else None
        return EngineCompleter(
            decoder.result(), phrases, CACHED_BYTES if small else _CACHED_PROMPTS
        )

    from agent.models.causal import TorchCompleter, merged_model, whole_model
    from agent.models.tuned import served_model

    if isinstance(model, Base):
        return TorchCompleter(with_base(model, partial(whole_model, model)))
    load = merged_model if small else served_model
    return TorchCompleter(with_base(model.base, partial(load, model)))


def _servable(trained: Trained) -> Trained:
    if is_tuned(trained):
        raise ModelError(
            f"{trained.folder} runs only in the bot's own process. On a server, use its base, "
            f"{trained.base.name}, and leave INCHARACTER_GENERATOR unset"
        )
    return trained


def _graphs(model: Trained | Base, role: Role, sources: Sources) -> Path | None:
    """Returns the folder of a model's 8-bit graphs, or None if it is to run in torch."""
    if sources.torch or device().type == "cuda":
        return None
    if (folder := converted(model, role)) is None:
        note = f"The engine doesn't know this {role}'s shape, so it runs in torch, which is slower."
        print(note, file=sys.stderr, flush=True)
    return folder


def _local_trained(sources: Sources) -> Trained | None:
    """Returns the generator that would run in this process, or None for an instruction model."""
    if not sources.generator and shipped_size(sources) is Size.LARGE:
        return Trained(LARGE)
    return _marker_model(sources.generator)


def _marker_model(source: Path | str | None) -> Trained | None:
    """Returns None for an instruction model."""
    if source and source != "shipped" and not Path(source, SETTINGS).expanduser().exists():
        if str(source).startswith((".", "/", "~")) and not Path(source).expanduser().is_dir():
            raise ModelError(f"There is no folder {source} to load the generator from")
        return None
    return trained_in(source, "generator")


def trained_in(source: Path | str | None, role: str) -> Trained:
    """Returns the model in a folder, or the shipped one for `role`."""
    shipped = not source or source == "shipped"
    return Trained(SHIPPED / role if shipped else Path(source or "").expanduser())

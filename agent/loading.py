"""From the names of models to an agent that is ready to answer."""

from dataclasses import dataclass, field
from pathlib import Path

from agent.agent import Agent
from agent.consistency.checker import KvChecker
from agent.consistency.filter import Filter
from agent.engine.downloads import with_base
from agent.generation.markers import MarkerGenerator
from agent.protocols import Checker, Encoder, Generator
from agent.retrieval.encoder import BiEncoder
from agent.trained import SHIPPED, Trained, device


@dataclass(frozen=True)
class Sources:
    """Where the models come from. What is left out is the model that ships in the package."""

    generator: Path | str | None = None
    encoder: Path | str | None = None
    checker: Path | str | None = None
    generator_url: str | None = None
    generator_model: str | None = None
    generator_key: str | None = field(default=None, repr=False)
    torch: bool = False


def load_agent(sources: Sources) -> Agent:
    return Agent(load_generator(sources), load_encoder(sources), load_checker(sources))


def load_filter(sources: Sources) -> Filter:
    return Filter(load_checker(sources), load_encoder(sources))


def load_generator(sources: Sources) -> Generator:
    from agent.generation.causal import TorchCompleter, merged_model

    trained = Trained(sources.generator or SHIPPED / "generator")
    return with_base(
        trained.base, lambda: MarkerGenerator(trained, TorchCompleter(merged_model(trained)))
    )


def load_encoder(sources: Sources) -> Encoder:
    from agent.retrieval.towers import merged_tower

    trained = Trained(sources.encoder or SHIPPED / "retriever")

    def build() -> Encoder:
        context, candidate = merged_tower(trained, "context"), merged_tower(trained, "candidate")
        return BiEncoder(trained, context.to(device()), candidate.to(device()))

    return with_base(trained.base, build)


def load_checker(sources: Sources) -> Checker:
    from agent.consistency.kvbert import merged_reader

    trained = Trained(sources.checker or SHIPPED / "checker")
    return with_base(trained.base, lambda: KvChecker(trained, merged_reader(trained).to(device())))

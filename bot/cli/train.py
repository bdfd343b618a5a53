"""The `incharacter train` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.figures import Seed, files, rows, show
from bot.errors import OperatorError
from bot.settings import read_settings

if TYPE_CHECKING:
    from agent.models.trained import Trained

app = typer.Typer(no_args_is_help=True, help="Train a generator, a retriever or a checker.")

Data = Annotated[
    list[Path],
    typer.Option(exists=True, help="A corpus file, or a folder's train* files. Repeatable."),
]
Output = Annotated[Path, typer.Option(file_okay=False, help="The folder for the trained model.")]
Base = Annotated[str, typer.Option(help="A Hugging Face name, NAME@REVISION, or a folder.")]
Rank = Annotated[int, typer.Option(min=0, help="The LoRA rank; 0 trains the whole model.")]
Epochs = Annotated[float, typer.Option(min=0.0001, help="Passes over the data.")]
Steps = Annotated[
    int | None, typer.Option(min=1, help="Take exactly so many steps, in place of --epochs.")
]
Batch = Annotated[int, typer.Option(min=2, help="Examples in one step.")]
Rate = Annotated[float | None, typer.Option(help="The peak learning rate. By default, by rank.")]
Minutes = Annotated[float | None, typer.Option(min=0.01, help="Fit the training into this time.")]
Resume = Annotated[bool, typer.Option("--resume", help="Go on from the output's checkpoint.")]
StartFrom = Annotated[
    str | None, typer.Option(help="A trained model's folder, or `shipped`, to go on from.")
]

_FULL_RATE = 5e-5


def _rate(chosen: float | None, rank: int, lora: float) -> float:
    return chosen or (lora if rank else _FULL_RATE)


def _start(name: str | None, role: str) -> "Trained | None":
    from agent.models.trained import SHIPPED, Trained

    return Trained(SHIPPED / role if name == "shipped" else name) if name else None


def _refuse_to_overwrite(output: Path, resume: bool) -> None:
    resumes = resume and (output / "checkpoints").is_dir()
    if not resumes and any(output.glob("*.safetensors")):
        raise OperatorError(f"{output} already holds a model. Choose another --output.")


@app.command()
def generator(
    data: Data,
    output: Output,
    base: Base = "HuggingFaceTB/SmolLM2-360M-Instruct",
    start_from: StartFrom = None,
    language: Annotated[str | None, typer.Option(help="By default, the corpus's.")] = None,
    longest: Annotated[int, typer.Option(min=16, help="Tokens in one example, at most.")] = 512,
    rank: Rank = 12,
    epochs: Epochs = 4,
    steps: Steps = None,
    batch: Batch = 64,
    rate: Rate = None,
    seed: Seed = 0,
    minutes: Minutes = None,
    resume: Resume = False,
) -> None:
    """Teach a causal model the markers, on MSC, ConvAI2, Toloka or an export."""
    from agent.corpora import read_dialogues
    from agent.training.generator import train_generator
    from agent.training.run import Run, fingerprints

    _refuse_to_overwrite(output, resume)
    rate, used = _rate(rate, rank, 8e-4), {"data": fingerprints(files(data, "train*"))}
    run = Run(output, base, rank, epochs, batch, rate, seed, minutes, resume, steps, used)
    corpus = rows(read_dialogues, data, "train*")
    train_generator(run, corpus, language, longest, _start(start_from, "generator"))
    print(f"Done. To use it, set INCHARACTER_GENERATOR={output.resolve()}")


@app.command()
def large(
    output: Output,
    data: Annotated[
        list[Path] | None,
        typer.Option(exists=True, help="Scenes, or a folder of them. By default, the project's."),
    ] = None,
    base: Base = "HuggingFaceTB/SmolLM3-3B",
    start_from: StartFrom = None,
    layers: Annotated[int, typer.Option(min=1, help="How many top layers to adapt.")] = 18,
    rank: Annotated[int, typer.Option(min=1, help="The LoRA rank.")] = 16,
    epochs: Epochs = 1,
    steps: Steps = None,
    batch: Annotated[int, typer.Option(min=1, help="Messages in one step, at most.")] = 16,
    rate: Annotated[float, typer.Option(help="The peak learning rate.")] = 1e-3,
    seed: Seed = 0,
    minutes: Minutes = None,
    resume: Resume = False,
) -> None:
    """Teach an instruction model to take notes and plan replies, on written scenes."""
    from agent.corpora.records import WRITTEN
    from agent.corpora.scenes import read_scenes
    from agent.training.run import Run, fingerprints
    from agent.training.tuned import train_tuned

    _refuse_to_overwrite(output, resume)
    paths = files(data or [WRITTEN / "scenes"], "*.txt")
    used = {"data": fingerprints(paths)}
    run = Run(output, base, rank, epochs, batch, rate, seed, minutes, resume, steps, used)
    scenes = rows(read_scenes, paths, "*.txt")
    train_tuned(run, scenes, layers, _start(start_from, "large"))
    print(f"Done. To use it, set INCHARACTER_GENERATOR={output.resolve()}")


@app.command()
def phrases(
    model: Annotated[Path, typer.Option(exists=True, help="A folder from `train large`.")],
    data: Data,
) -> None:
    """Count usual phrases in dialogues and the project's scenes, to speed up a large generator."""
    from agent.corpora import read_dialogues
    from agent.corpora.records import WRITTEN
    from agent.corpora.scenes import read_scenes
    from agent.generation.tuned.sequence import is_tuned
    from agent.models.trained import Trained
    from agent.training.phrases import count_phrases

    if not is_tuned(trained := Trained(model)):
        raise OperatorError(f"{model} isn't from `train large`. `train generator` counts its own.")
    folders = [WRITTEN / it for it in ("scenes", "borders", "remarks", "notes", "chats")]
    count_phrases(
        trained, rows(read_scenes, folders, "*.txt"), rows(read_dialogues, data, "train*")
    )


@app.command()
def retriever(
    data: Data,
    output: Output,
    base: Base = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    start_from: StartFrom = None,
    towers: Annotated[int, typer.Option(min=1, max=2, help="1 stays Siamese throughout.")] = 2,
    similarity: Annotated[
        Literal["cosine", "dot"], typer.Option(help="dot is for comparison only.")
    ] = "cosine",
    rank: Rank = 24,
    epochs: Epochs = 4,
    steps: Steps = None,
    batch: Batch = 128,
    rate: Rate = None,
    seed: Seed = 0,
    minutes: Minutes = None,
    resume: Resume = False,
) -> None:
    """Train the bi-encoder that finds replies and facts."""
    from agent.corpora import read_dialogues
    from agent.training.retriever import train_retriever
    from agent.training.run import Run, fingerprints

    _refuse_to_overwrite(output, resume)
    if start_from and (towers, similarity) != (2, "cosine"):
        raise OperatorError("--start-from keeps its model's shape: drop --towers and --similarity.")
    rate, used = _rate(rate, rank, 1e-3), {"data": fingerprints(files(data, "train*"))}
    run = Run(output, base, rank, epochs, batch, rate, seed, minutes, resume, steps, used)
    corpus, start = rows(read_dialogues, data, "train*"), _start(start_from, "retriever")
    train_retriever(run, corpus, towers=towers, similarity=similarity, start=start)
    print(f"Done. Set INCHARACTER_ENCODER={output.resolve()}, then run `train thresholds`.")


@app.command()
def checker(
    data: Data,
    output: Output,
    dialogues: Annotated[
        list[Path] | None, typer.Option(exists=True, help="Real talk, which contradicts nothing.")
    ] = None,
    triples: Annotated[
        list[Path] | None, typer.Option(exists=True, help="DNLI's sentences with their triples.")
    ] = None,
    treebank: Annotated[
        list[Path] | None,
        typer.Option(exists=True, help="CoNLL-U for the parser. Without, KvPI's parses are used."),
    ] = None,
    base: Base = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
    start_from: StartFrom = None,
    augment: Annotated[
        bool, typer.Option(help="Add written pairs, and pairs built by rule.")
    ] = True,
    tree: Annotated[bool, typer.Option(help="Use the tree-LSTM.")] = True,
    bert: Annotated[bool, typer.Option(help="Use the base model, and not the trees alone.")] = True,
    tree_epochs: Annotated[
        float, typer.Option(min=0.0001, help="Passes for the tree-LSTM alone, before the rest.")
    ] = 1,
    layers: Annotated[
        int | None, typer.Option(min=1, help="Train only so many top layers, which is faster.")
    ] = None,
    keep: Annotated[
        float, typer.Option(min=0, max=1, help="Average in this share of --start-from's weights.")
    ] = 0,
    rank: Rank = 24,
    epochs: Epochs = 3,
    steps: Steps = None,
    batch: Batch = 128,
    rate: Rate = None,
    seed: Seed = 0,
    minutes: Minutes = None,
    resume: Resume = False,
) -> None:
    """Train KvBERT on DNLI, KvPI, Circa or your own labelled pairs."""
    from agent.corpora import read_dialogues, read_pairs
    from agent.corpora.pairs import read_triples
    from agent.corpora.treebanks import read_treebank
    from agent.training.checker import train_checker
    from agent.training.mix import Material
    from agent.training.run import Run, fingerprints

    _refuse_to_overwrite(output, resume)
    if not (tree or bert):
        raise OperatorError("--no-tree with --no-bert leaves nothing to train.")
    paths = {
        "data": files(data, "train*"),
        "dialogues": files(dialogues, "train*"),
        "triples": files(triples, "triples*"),
        "treebank": files(treebank, "*train*"),
    }
    rate, used = _rate(rate, rank, 5e-4), {name: fingerprints(paths[name]) for name in paths}
    run = Run(output, base, rank, epochs, batch, rate, seed, minutes, resume, steps, used)
    material = Material(
        [pair for path in paths["data"] for pair in read_pairs(path)],
        [dialogue for path in paths["dialogues"] for dialogue in read_dialogues(path)],
        [triple for path in paths["triples"] for triple in read_triples(path)],
        [read_treebank(path) for path in paths["treebank"]],
        augmented=augment,
    )
    start = _start(start_from, "checker")
    train_checker(
        run,
        material,
        tree=tree,
        bert=bert,
        tree_epochs=tree_epochs,
        layers=layers,
        keep=keep,
        start=start,
    )
    print(f"Done. Set INCHARACTER_CHECKER={output.resolve()}, then run `train thresholds`.")


@app.command()
def thresholds(
    data: Annotated[
        list[Path],
        typer.Option(exists=True, help="Held-out dialogues, or a folder's dev* files. Repeatable."),
    ],
    limit: Annotated[int, typer.Option(min=20, help="Replies to check, for each file.")] = 2000,
    contests: Annotated[int, typer.Option(min=20, help="Replies to generate.")] = 200,
    seed: Seed = 0,
) -> None:
    """Fit the thresholds of INCHARACTER_CHECKER and INCHARACTER_ENCODER, whichever are set."""
    from agent.corpora import read_dialogues
    from agent.corpora.records import WRITTEN
    from agent.evaluation import sample
    from agent.evaluation.consistency import real_replies
    from agent.evaluation.story import Script
    from agent.loading import load_agent, load_filter
    from agent.models.trained import Trained
    from agent.notebook import Bank
    from agent.training import thresholds as fitting
    from agent.training.run import fingerprints
    from bot.personas import starter_bank

    settings = read_settings()
    if not (settings.checker or settings.encoder):
        raise OperatorError("Set INCHARACTER_CHECKER or INCHARACTER_ENCODER to the model to fit.")
    paths = files(data, "dev*")
    corpora, used = [read_dialogues(path) for path in paths], fingerprints(paths)
    if settings.checker:
        replies = [
            texts for corpus in corpora if (texts := sample(real_replies(corpus), limit, seed))
        ]
        if not replies:
            raise OperatorError("The checker's threshold needs dialogues that come with personas.")
        filter_ = load_filter(settings.sources)
        found = {
            "threshold": fitting.blocking_threshold(filter_, replies),
            **fitting.borne_out_thresholds(filter_, fitting.tuning_claims()),
        }
        Trained(settings.checker).update(**found, fitted_on=used)
        show("checker", found)
    if settings.encoder:
        agent = load_agent(settings.sources)
        lines = [
            line for code, bank in starter_bank().items() if agent.writes(code) for line in bank
        ]
        dialogues = [dialogue for corpus in corpora for dialogue in corpus]
        fitted = fitting.fact_thresholds(agent.encoder, Script.read(WRITTEN / "questions.yaml"))
        fitted |= fitting.reply_thresholds(agent, Bank(agent.encoder, lines), dialogues, contests)
        Trained(settings.encoder).update(**fitted, fitted_on=used)
        show("retriever", fitted)


@app.command()
def merge(output: Output) -> None:
    """Write the generator as one Hugging Face model, for vLLM or llama.cpp to serve."""
    from agent.loading import export_generator

    export_generator(read_settings().sources, output)

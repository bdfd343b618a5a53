"""`incharacter eval systems`, `incharacter eval report` and `incharacter eval log`"""

import json
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict, replace
from enum import StrEnum
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from agent.dialogue import Mode, System
from agent.evaluation import sample
from agent.evaluation.variants import Facts, combinations
from bot.cli.figures import AsJson, Limit, Seed, files, rows
from bot.errors import OperatorError
from bot.settings import read_settings

if TYPE_CHECKING:
    from agent.agent import Agent
    from agent.corpora import Dialogue
    from agent.evaluation.results import CorpusRow, Result, Setup
    from agent.evaluation.summary import Estimates
    from agent.evaluation.systems import Bench, Losses
    from agent.loading import Sources

app = typer.Typer()

_PAGE_MARK = b'<p class="product">incharacter</p>'

Page = Annotated[Path | None, typer.Option("--report", dir_okay=False, help="An HTML page.")]


class Switch(StrEnum):
    OFF = "off"
    ON = "on"


class Condition(StrEnum):
    SPLIT = "split"
    SYSTEM = "system"
    MODE = "mode"
    PERSONA = "persona"
    GENERATOR = "generator"


def _corpus(help_: str) -> object:
    return typer.Option(exists=True, help=f"{help_} Repeatable.")


def _choice(*names: str) -> object:
    return typer.Option(*names, case_sensitive=False, help="Repeatable. By default, all.")


@app.command()
def systems(
    data: Annotated[list[Path], _corpus("Dialogues, or a folder's dev* files.")],
    bank: Annotated[list[Path] | None, _corpus("Training dialogues for the reply bank.")] = None,
    pairs: Annotated[list[Path] | None, _corpus("Pairs for the confusion matrix.")] = None,
    system: Annotated[list[System] | None, _choice()] = None,
    mode: Annotated[list[Mode] | None, _choice()] = None,
    filter_: Annotated[list[Switch] | None, _choice("--filter")] = None,
    facts: Annotated[list[Facts] | None, _choice()] = None,
    limit: Limit = None,
    minutes: Annotated[float | None, typer.Option(min=0, help="Then start no new row.")] = None,
    at_once: Annotated[
        int,
        typer.Option(min=1, help="Rows to run side by side. It ends sooner, but times mislead."),
    ] = 1,
    bank_lines: Annotated[int, typer.Option(min=1, help="At most so many bank lines.")] = 5000,
    reply_threshold: Annotated[
        float | None, typer.Option(min=0, max=20, help="In place of the retriever's own.")
    ] = None,
    pair_limit: Annotated[int, typer.Option(min=1, help="At most so many pairs a file.")] = 300,
    among: Annotated[int, typer.Option(min=2, help="Candidates for R@1 and MRR.")] = 20,
    perplexity: Annotated[
        bool, typer.Option(help="It needs the generator on this machine.")
    ] = True,
    by_people: Annotated[
        bool, typer.Option("--by-people", help="The data only looks like the bot's own export.")
    ] = False,
    seed: Seed = 0,
    page: Page = None,
    save: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Raw results. By default, beside the page.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compare the five systems, the three modes and the filter, on the same rows."""
    from agent.corpora import read_dialogues, read_pairs
    from agent.evaluation import systems as measure
    from agent.evaluation.consistency import verdicts_on
    from agent.evaluation.results import Judged
    from agent.loading import load_agent
    from bot.personas import starter_bank

    filters = [switch is Switch.ON for switch in filter_ or Switch]
    variants = combinations(system or [*System], mode or [*Mode], filters, facts or [*Facts])
    if not variants:
        raise OperatorError(f"Only {System.RETRIEVE_REFINE_KG} can be given gold facts.")
    save = save or (page and page.with_suffix(".results.jsonl"))
    inputs = [*files(data, "dev*"), *files(bank, "train*"), *files(pairs, "dev*")]
    _check_outputs([page, save], inputs)

    dialogues = rows(read_dialogues if by_people else _people_s_dialogues, data, "dev*")
    if not (corpus := measure.rows_of(dialogues)):
        raise OperatorError("The data holds no reply to compare with.")
    language = measure.language_in(corpus)
    lines = measure.bank_lines(rows(read_dialogues, bank, "train*"), dialogues)
    if bank and not lines:
        raise OperatorError("--bank needs other dialogues than those of --data.")
    lines = sample(lines or starter_bank().get(language, []), bank_lines, seed)
    labelled = {_name(p): sample(read_pairs(p), pair_limit, seed) for p in files(pairs, "dev*")}

    sources = read_settings().sources
    agent = load_agent(sources)
    if not agent.writes(language):
        raise OperatorError(
            f"The data is in {language}, which {agent.generator.name} doesn't write. "
            "Set INCHARACTER_GENERATOR to one that does: `incharacter train generator` makes it."
        )
    if reply_threshold is not None:
        agent.encoder.reply_threshold = reply_threshold
    losses = _losses(agent, sources) if perplexity else None
    bench = measure.Bench(agent, variants, corpus, lines, among=among, seed=seed, losses=losses)
    judged = {
        name: [
            Judged(pair.label, verdict.label, verdict.contradiction, verdict.blocked)
            for pair, verdict in zip(chosen, verdicts_on(agent.filter, chosen), strict=True)
        ]
        for name, chosen in labelled.items()
    }
    setup = replace(bench.setup, data=[_name(path) for path in data], pairs=judged)
    # Shuffled whole, so that a smaller limit takes the first rows of a larger one.
    results = _run(bench, setup, sample(corpus, None, seed)[:limit], minutes, save, at_once)
    _present(setup, results, page, as_json)


@app.command()
def report(
    results: Annotated[Path, typer.Argument(exists=True, help="What `eval systems` saved.")],
    page: Page = None,
    as_json: AsJson = False,
) -> None:
    """Show a saved comparison again, without running a model."""
    from agent.evaluation.results import read_results

    _check_outputs([page], [results])
    _present(*read_results(results), page, as_json)


@app.command()
def log(
    data: Annotated[list[Path], _corpus("An export as jsonl, parquet or csv.")],
    by: Annotated[
        Condition, typer.Option(case_sensitive=False, help="What to group the replies by.")
    ] = Condition.SPLIT,
    seed: Seed = 0,
    page: Page = None,
    as_json: AsJson = False,
) -> None:
    """Report an export's ratings, blocks, lengths and retries by arm, without running a model."""
    from agent.corpora.logs import read_log
    from agent.evaluation.log import summarise_log
    from agent.evaluation.report import render_log

    _check_outputs([page], files(data, "turns*"))
    summary = summarise_log(rows(read_log, data, "turns*"), by, seed)
    if not summary.groups:
        raise OperatorError("The export holds no turn.")
    if page:
        page.write_text(render_log([path.name for path in data], by, summary), "utf-8")
    for group in summary.groups:
        _show(group.name, group.counts, group.figures, as_json=as_json)
    for title, figures in summary.differences.items():
        _show(title, {}, figures, as_json=as_json)


def _people_s_dialogues(path: Path) -> list["Dialogue"]:
    """Reads a corpus without the bot's own replies, which it would only be scored for repeating."""
    from agent.corpora import read_dialogues

    dialogues = read_dialogues(path)
    if dialogues and all(it.logged for it in dialogues):
        raise OperatorError(
            f"{path} is an export, so its replies are the bot's own and no standard to score it "
            "by. `incharacter eval log` reports what a log can tell."
        )
    return [it for it in dialogues if not it.logged]


def _name(path: Path) -> str:
    return "/".join(path.resolve().parts[-2:])


def _check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path]) -> None:
    """Refuses a bad output before the run, which can take hours. An earlier run's may go."""
    taken = {path.resolve() for path in inputs}
    for path in filter(None, outputs):
        if path.resolve() in taken or _is_another_file(path):
            raise OperatorError(f"{path} would be overwritten. Choose another name.")
        if not path.parent.is_dir():
            raise OperatorError(f"There is no folder {path.parent}.")
        taken.add(path.resolve())


def _is_another_file(path: Path) -> bool:
    """Tells whether there is a file at `path` that is neither a report nor saved results."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(2**14)
    return bool(start) and not (start.startswith(b'{"data": ') or _PAGE_MARK in start)


def _losses(agent: "Agent", sources: "Sources") -> "Losses | None":
    """Returns a marker generator's losses. A server gives none, so then a copy is loaded here."""
    from agent.evaluation.perplexity import Scorer, reply_losses
    from agent.generation.markers.generator import MarkerGenerator
    from agent.generation.tuned.generator import TunedGenerator
    from agent.loading import load_generator

    generator = agent.generator
    if isinstance(generator, MarkerGenerator) and sources.generator_url:
        generator = load_generator(replace(sources, generator_url=None))
    marked = MarkerGenerator | TunedGenerator
    if isinstance(generator, marked) and isinstance(generator.completer, Scorer):
        return partial(reply_losses, generator.sequences, generator.completer)
    return None


def _run(
    bench: "Bench",
    setup: "Setup",
    chosen: list["CorpusRow"],
    minutes: float | None,
    save: Path | None,
    at_once: int,
) -> list["Result"]:
    """Runs the rows and saves each as it ends, so an interrupted run keeps what it has done."""
    from agent.evaluation.results import as_line

    results, ends = [], monotonic() + (inf if minutes is None else minutes * 60)

    def run(row: "CorpusRow") -> "Result | None":
        return bench.run(row) if row is chosen[0] or monotonic() < ends else None

    with ExitStack() as stack:
        file = save and stack.enter_context(save.open("w", encoding="utf-8", buffering=1))
        if file:
            print(as_line(setup), file=file)
        pool = ThreadPoolExecutor(at_once)
        stack.callback(pool.shutdown, cancel_futures=True)
        ended = filter(None, pool.map(run, chosen))
        bar = typer.progressbar(ended, len(chosen), "Rows", show_pos=True, file=sys.stderr)
        for result in stack.enter_context(bar):
            results.append(result)
            if file:
                print(as_line(result), file=file)
    return results


def _present(setup: "Setup", results: list["Result"], page: Path | None, as_json: bool) -> None:
    from agent.evaluation.report import render
    from agent.evaluation.summary import confusion, summarise

    summary = summarise(setup, results)
    if page:
        page.write_text(render(setup, results, summary), "utf-8")
    measures = [(str(v), asdict(v), found) for v, found in summary.variants.items()]
    for title, labels, found in [*measures, ("retriever and checker", {}, summary.shared)]:
        _show(title, {"rows": len(results)}, found, labels, as_json=as_json)
    for name, pairs in setup.pairs.items():
        matrix = confusion(pairs)
        if as_json:
            print(json.dumps({"measure": name, "rows": len(pairs), "confusion": matrix}))
            continue
        print(f"{name} ({len(pairs)} pairs)")
        for label, counts in matrix.items():
            print(f"  {label:<14}", ", ".join(f"{n} {said}" for said, n in counts.items()))


def _show(
    title: str,
    counts: dict[str, int],
    figures: "Estimates",
    labels: dict[str, object] | None = None,
    *,
    as_json: bool,
) -> None:
    """Prints figures with their intervals. `labels` repeat the title as fields of the JSON."""
    from agent.evaluation.summary import written

    if as_json:
        estimates = {name: asdict(estimate) for name, estimate in figures.items()}
        print(json.dumps({"measure": title} | counts | (labels or {}) | estimates))
        return
    told = ", ".join(f"{count} {name}" for name, count in counts.items())
    print(f"{title} ({told})" if told else title)
    for name, found in figures.items():
        ends = " to ".join(written(end) for end in (found.low, found.high) if end is not None)
        print(f"  {name:<26}{written(found.value):>8}   {ends}".rstrip())

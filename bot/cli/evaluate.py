"""`incharacter eval`"""

import asyncio
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import chats, systems
from bot.cli.figures import AsJson, Limit, Seed, files, rows, show
from bot.settings import read_settings

app = typer.Typer(no_args_is_help=True, help="Measure the models that the settings name.")
app.add_typer(chats.app)
app.add_typer(systems.app)


def _files(help_: str) -> object:
    return typer.Option(exists=True, help=f"{help_} Repeatable.")


def _name(path: Path) -> str:
    return f"{path.resolve().parent.name}/{path.name}"


@app.command()
def consistency(
    pairs: Annotated[
        list[Path] | None, _files("DNLI, KvPI, DECODE, Circa or your own pairs.")
    ] = None,
    replies: Annotated[list[Path] | None, _files("Dialogues with personas.")] = None,
    rerank: Annotated[list[Path] | None, _files("DNLI's evaluation set.")] = None,
    cases: Annotated[list[Path] | None, _files("`check` lines with `blocked`.")] = None,
    crowd: Annotated[list[Path] | None, _files("Dialogues whose facts crowd the cases.")] = None,
    life: Annotated[
        int | None, typer.Option(min=1, help="Hide the cases in one persona of so many facts.")
    ] = None,
    claims: Annotated[
        list[Path] | None, _files("Written pairs of what was said and facts drawn from it.")
    ] = None,
    treebank: Annotated[list[Path] | None, _files("CoNLL-U to score the parser on.")] = None,
    tree: Annotated[bool, typer.Option(help="Use the checker's tree-LSTM.")] = True,
    second_opinion: Annotated[
        bool, typer.Option(help="Ask the large generator about doubtful pairs, as a turn does.")
    ] = False,
    limit: Limit = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure the contradiction filter: on the project's own cases, and on the files given."""
    from agent.consistency.checker import KvChecker
    from agent.corpora import read_dialogues, read_pairs
    from agent.corpora.treebanks import read_treebank
    from agent.dialogue import Fact
    from agent.evaluation import CASES, sample
    from agent.evaluation import consistency as measure
    from agent.evaluation.life import build_life
    from agent.loading import load_filter
    from agent.notebook import Notebook

    sources, report = read_settings().sources, partial(show, as_json=as_json)
    filter_ = load_filter(sources)
    checker, encoder = filter_.checker, filter_.encoder
    if not tree and isinstance(checker, KvChecker):
        checker.drop_trees()
    filter_ = filter_.consulting() if second_opinion else filter_
    known = rows(measure.read_cases, cases or [CASES / "consistency.jsonl"], "*.jsonl")
    known = sample(known, limit, seed)
    report("cases", measure.case_accuracy(filter_, known) | {"threshold": checker.threshold})
    report("one reply against five facts", measure.latency(filter_, known))
    for path in files(pairs, "dev*"):
        chosen = sample(read_pairs(path), limit, seed)
        report(_name(path), measure.classification(chosen, measure.verdicts_on(filter_, chosen)))
    for path in files(replies, "dev*"):
        texts = sample(measure.real_replies(read_dialogues(path)), limit, seed)
        report(_name(path), measure.blocked_share(filter_, texts))
        alone = measure.without_questions(texts)
        report(f"{_name(path)}, no question", measure.blocked_share(filter_, alone))
    for path in files(claims, "*.txt"):
        report(_name(path), measure.kept_claims(filter_, sample(read_pairs(path), limit, seed)))
    for path in files(rerank, "rerank*"):
        ranked = sample(measure.read_rerankings(path), limit, seed)
        report(_name(path), measure.reranking(filter_, encoder, ranked))
    if dialogues := rows(read_dialogues, crowd, "dev*"):
        facts = sorted({fact for d in dialogues for who in (0, 1) for fact in d.facts_of(who)})
        memory = Notebook(encoder, list(map(Fact, sample(facts, 10_000, seed))))
        report("crowd", measure.among_many(filter_, memory, known))
    if life:
        built = build_life(life, seed)
        memory = Notebook(encoder, list(map(Fact, built.facts)))
        for name, hidden in (("the cases", known), ("its own", sample(built.cases, 200, seed))):
            report(f"one life, {name}", measure.among_many(filter_, memory, hidden))
    if isinstance(checker, KvChecker):
        for path in files(treebank, "*dev*"):
            report(_name(path), measure.attachment(checker.parser, read_treebank(path)))


@app.command()
def retrieval(
    data: Annotated[list[Path], _files("Dialogues, or a folder's dev* files.")],
    among: Annotated[int, typer.Option(min=2, help="Candidates for each reply.")] = 20,
    limit: Limit = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure how often the retriever ranks the real reply, and the right fact, first."""
    from agent.corpora import read_dialogues
    from agent.evaluation.retrieval import fact_ranking, reply_ranking
    from agent.loading import load_encoder

    encoder, report = load_encoder(read_settings().sources), partial(show, as_json=as_json)
    for path in files(data, "dev*"):
        dialogues = read_dialogues(path)
        report(f"{_name(path)} replies", reply_ranking(encoder, dialogues, among, limit, seed))
        report(f"{_name(path)} facts", fact_ranking(encoder, dialogues, limit, seed))


@app.command()
def memory(
    data: Annotated[list[Path], _files("Conversations and questions in LoCoMo's format.")],
    as_json: AsJson = False,
) -> None:
    """Measure how much of a question's evidence the search over earlier talk finds."""
    from agent.evaluation.memory import by_category, evidence_recall, read_long_talks
    from agent.loading import load_encoder
    from bot.bench.episodes import search_talks

    talks = rows(read_long_talks, data, "*.json")
    results = asyncio.run(search_talks(talks, load_encoder(read_settings().sources)))
    for category, some in by_category(results):
        show(f"category {category}", evidence_recall(some), as_json=as_json)
    show("memory", evidence_recall(results), as_json=as_json)

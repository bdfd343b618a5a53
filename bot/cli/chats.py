"""The `eval` commands that hold chats with the bot, and the one that sums up their grades."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from agent.dialogue import Mode
from agent.errors import CorpusError
from bot.cli.figures import AsJson, Seed, files, show
from bot.settings import read_settings

if TYPE_CHECKING:
    from agent.corpora import Dialogue
    from agent.evaluation.bots import Bot, Persona
    from agent.evaluation.transcripts import Said

app = typer.Typer()

_OUTPUT = "A folder for the transcript and a grading sheet. Runs of other systems may share it."
Script = Annotated[Path | None, typer.Option(exists=True, help="Your own personas and messages.")]
Output = Annotated[Path, typer.Option(file_okay=False, help=_OUTPUT)]
Data = Annotated[
    list[Path] | None,
    typer.Option(exists=True, help="Dialogues whose first speaker to replay. Repeatable."),
]
Chats = Annotated[int, typer.Option(min=1, help="Dialogues to take from each file.")]
Turns = Annotated[int, typer.Option(min=1, help="Messages to take from each dialogue.")]
Scenes = Annotated[bool, typer.Option(help="Play the script's scenes too.")]
Chat = TypeVar("Chat")


@app.command()
def talk(
    output: Output,
    data: Data = None,
    chats: Chats = 20,
    turns: Turns = 6,
    scenes: Scenes = True,
    script: Script = None,
    mode: Mode = Mode.HYBRID,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Chat on real people's messages and on scenes, and write the replies down for grading."""
    from agent.evaluation import CASES
    from agent.evaluation import talk as measure

    cases = measure.Script.read(script or CASES / "talk.yaml")
    planned = list(measure.scene_chats(cases)) if scenes else []
    for group, dialogues in _sampled(data, chats, seed):
        planned += measure.corpus_chats(cases, group, dialogues, turns)
    said = _played(measure.play, planned, cases.personas, mode, output)
    for group, figures in measure.figures(said).items():
        show(group, figures, as_json=as_json)


@app.command()
def story(
    script: Script = None,
    gap: Annotated[
        list[int] | None, typer.Option(min=1, help="Turns before asking again: 20 and 200.")
    ] = None,
    talks: Annotated[int, typer.Option(min=0, help="Long conversations to spread them over.")] = 2,
    mode: Mode = Mode.HYBRID,
    prompt_only: Annotated[
        str | None, typer.Option(help="Measure this instruction model, with no memory, instead.")
    ] = None,
    output: Annotated[Path | None, typer.Option(file_okay=False, help=_OUTPUT)] = None,
    transcript: Annotated[Path | None, typer.Option(help="Write each turn to this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure whether given, made-up and users' facts hold over long chats and a restart."""
    from agent.evaluation import CASES, sheets, transcripts
    from agent.evaluation import story as measure
    from bot.research.trial_bot import trial_runs

    if output:
        sheets.refuse_if_graded(output)
    cases = measure.Script.read(script or CASES / "story.yaml")
    planned = measure.Story(cases, sorted(set(gap or (20, 200))), talks)
    if prompt_only:
        from agent.evaluation.prompt_only import PromptOnly

        system, said = planned.play(PromptOnly(prompt_only).run)
    else:
        with trial_runs(read_settings(), cases.personas, mode) as run:
            system, said = planned.play(run)
    if output:
        transcripts.write(output, system, said)
    if transcript:
        transcript.write_text(transcripts.as_lines(said), "utf-8")
    show("prompt only" if prompt_only else "story", measure.figures(said), as_json=as_json)


@app.command()
def facts(
    output: Output,
    part: Annotated[
        list[str] | None,
        typer.Option(help="Play only these scenes: stored, hard, dates or leading. Repeatable."),
    ] = None,
    data: Data = None,
    chats: Chats = 20,
    turns: Turns = 6,
    scenes: Scenes = True,
    script: Script = None,
    mode: Mode = Mode.HYBRID,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Tell the bot facts and ask about them, and write down what it stores and answers."""
    from agent.evaluation import CASES, fact_sheet
    from agent.evaluation import facts as measure

    cases = measure.Script.read(script or CASES / "facts.yaml")
    planned = list(cases.chats(part or ())) if scenes else []
    for group, dialogues in _sampled(data, chats, seed):
        planned += cases.corpus_chats(group, dialogues, turns)
    said = _played(measure.play, planned, cases.personas, mode, output)
    fact_sheet.write(output)
    for name, figures in measure.figures(said).items():
        show(name, figures, as_json=as_json)


@app.command()
def grades(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="A run's --output.")],
    as_json: AsJson = False,
) -> None:
    """Sum up the graded sheets by system, and compare the systems reply by reply."""
    from agent.evaluation import fact_sheet, transcripts

    graded = transcripts.graded_figures(folder) | fact_sheet.graded_figures(folder)
    if not graded:
        raise CorpusError(f"{folder} has no grades yet: put y or n in a sheet's last columns")
    for title, figures in graded.items():
        show(title, figures, as_json=as_json)


def _sampled(
    data: list[Path] | None, count: int, seed: int
) -> Iterator[tuple[str, list["Dialogue"]]]:
    """Yields some dialogues of each file, after the name of its folder."""
    from agent.corpora import read_dialogues
    from agent.evaluation import sample

    for path in files(data, "dev*"):
        yield path.resolve().parent.name, sample(read_dialogues(path), count, seed)


def _played(
    play: Callable[[Sequence[Chat], "Bot"], list["Said"]],
    planned: Sequence[Chat],
    personas: Sequence["Persona"],
    mode: Mode,
    output: Path,
) -> list["Said"]:
    """Holds the chats with the bot, and writes their transcript."""
    from agent.evaluation import sheets, transcripts
    from bot.research.trial_bot import trial_runs

    sheets.refuse_if_graded(output)
    if not planned:
        raise typer.BadParameter("There is nothing to say: give --data, or play the scenes")
    with trial_runs(read_settings(), personas, mode) as run:
        system, said = run(partial(play, planned))
    transcripts.write(output, system, said)
    return said

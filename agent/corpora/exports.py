"""Dialogues from the bot's own exports, in which the bot is speaker 1 and the only model."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from agent import export_format
from agent.corpora.records import Dialogue, Record, Utterance, as_text, as_texts, each, taking_turns
from agent.dialogue import Kind
from agent.errors import CorpusError
from agent.export_format import LONGEST_DIALOGUE, PARLAI_PERSONA, SCHEMA_VERSION, VOICE, from_cell

CSV_COLUMNS = ("schema_version", "conversation", "speaker", "position", "message", "reply")
PARLAI_LINE = re.compile(r"(?:^|\t)text:")


@dataclass(frozen=True)
class Exchange:
    message: str
    reply: str
    disliked: bool = False
    facts: tuple[str, ...] = ()
    """The persona's."""


@dataclass(frozen=True)
class Placed:
    """An exchange from an export that has a turn a row, with its place in its conversation."""

    thread: tuple[str, ...]
    """Its conversation first, and then what must stay the same throughout a dialogue."""
    sequence: int
    position: int
    exchange: Exchange


def dialogues_of(exchanges: Iterable[Exchange], *, logged: bool = True) -> list[Dialogue]:
    """Cuts exchanges at each reply that was rated down and drops it, so nothing can learn it."""
    runs: list[list[Exchange]] = [[]]
    for exchange in exchanges:
        if exchange.disliked:
            runs.append([])
        else:
            runs[-1].append(exchange)
    return [replace(_dialogue(run), logged=logged) for run in runs if run]


def _dialogue(run: Sequence[Exchange]) -> Dialogue:
    said = (u for it in run for u in (Utterance(0, it.message), Utterance(1, it.reply)))
    facts = (" ".join(fact.split()) for exchange in run for fact in exchange.facts)
    return Dialogue(taking_turns(said), ((), tuple(dict.fromkeys(filter(None, facts)))), (1,))


def from_turns(turns: Iterable[Placed | None]) -> list[Dialogue]:
    """Gathers turns into dialogues, each one speaker's. A gap in their turns ends a dialogue."""
    # A large export can have a few turns at the front, out of their order.
    ordered = sorted(filter(None, turns), key=lambda turn: turn.sequence)
    conversations: defaultdict[str, list[Placed]] = defaultdict(list)
    for turn in ordered:
        conversations[turn.thread[0]].append(turn)
    runs: list[list[Placed]] = []
    latest: dict[tuple[str, ...], list[Placed]] = {}
    for turn in chain.from_iterable(conversations.values()):
        run = latest.get(turn.thread, [])
        if not 0 < len(run) < LONGEST_DIALOGUE or turn.position != run[-1].position + 1:
            runs.append(run := [])
            latest[turn.thread] = run
        run.append(turn)
    return [dialogue for run in runs for dialogue in dialogues_of(it.exchange for it in run)]


def json_turn(row: Mapping[str, Any]) -> Placed | None:
    check_version(row)
    persona = row["persona"]
    facts = [f"{key}: {value}" for key, value in persona["profile"].items()]
    facts += as_texts(persona["facts"])
    in_play = (*row["facts_used"], *row["facts_added"])
    facts += [as_text(fact["text"]) for fact in in_play if fact["kind"] == Kind.IMPROVISED]
    return _placed({**row, "persona_version": persona["version"]}, facts)


def is_parquet(path: Path) -> bool:
    if not path.is_file():  # A pipe can be read only once.
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def parquet_rows(path: Path, read: Callable[[dict[str, Any]], Record]) -> list[Record]:
    """Applies `read` to each turn of a Parquet export, as a line of JSON would give it."""
    from pyarrow import ArrowException, parquet

    def record(row: dict[str, Any]) -> Record:
        row["persona"]["profile"] = {it["key"]: it["value"] for it in row["persona"]["profile"]}
        return read(row)

    try:
        batches = parquet.ParquetFile(path).iter_batches(1000)
        rows = (row for batch in batches for row in batch.to_pylist())
        return each(path, enumerate(rows, 1), record, "row")
    except (ArrowException, OSError) as error:
        raise CorpusError(f"{path} is not a whole Parquet file") from error


def csv_values(cells: Mapping[str, str]) -> dict[str, Any]:
    """Returns a CSV row with its texts as they were typed, and its flags as booleans."""
    check_version(cells)
    row: dict[str, Any] = {name: from_cell(cell) for name, cell in cells.items()}
    for flag in row.keys() & {"withheld", "forwarded"}:
        row[flag] = row[flag].strip().lower() not in ("false", "0", "")
    return row


def csv_turn(cells: Mapping[str, str]) -> Placed | None:
    row = csv_values(cells)
    listed = (row[column] for column in ("persona_facts", "facts_used", "facts_added"))
    return _placed(row, "\n".join(listed).split("\n"))


def _placed(row: Mapping[str, Any], facts: Sequence[str]) -> Placed | None:
    """Returns None for a reply that was withheld, out of character, retried or written first."""
    if row["withheld"] or row["safeguard"] or row["withdrawn"] == "retried" or row["message"] == "":
        return None
    thread = (row[name] for name in ("conversation", "speaker", "persona_version", "withdrawn"))
    disliked = float(row["rating"] or 0) < 0
    exchange = Exchange(as_text(row["message"]), as_text(row["reply"]), disliked, tuple(facts))
    sequence, position = int(float(row.get("sequence") or 0)), int(float(row["position"]))
    return Placed(tuple(map(str, thread)), sequence, position, exchange)


def check_version(row: Mapping[str, Any]) -> None:
    version = row.get("schema_version", SCHEMA_VERSION)
    if str(version).strip().removesuffix(".0") != str(SCHEMA_VERSION):
        raise ValueError(f"the schema's version is {version}, and only {SCHEMA_VERSION} is known")


def from_messages(row: Mapping[str, Any]) -> list[Dialogue]:
    """Reads a chat whose system message has a fact a line. A reply of weight 0 isn't learned."""
    check_version(row)
    facts: list[str] = []
    heard: list[str] = []
    exchanges = []
    for message in row["messages"]:
        text = as_text(message["content"])
        match message["role"]:
            case "system":
                facts += [it for it in text.split("\n") if it.partition(": ")[0] not in VOICE]
            case "user":
                heard.append(text)
            case "assistant":
                disliked = message.get("weight") == 0
                exchanges.append(Exchange("\n".join(heard), text, disliked, tuple(facts)))
                heard = []
            case role:
                raise KeyError(role)
    return dialogues_of(exchanges, logged="schema_version" in row)


def from_parlai(path: Path, lines: Sequence[tuple[int, str]]) -> list[Dialogue]:
    """Reads ParlAI's text format. The last line of a `text` is never taken for a persona's."""
    episodes: list[list[Exchange]] = [[]]
    names: set[str] = set()

    def take(line: str) -> None:
        fields = dict(field.strip(" ").partition(":")[::2] for field in line.split("\t"))
        names.update(fields)
        *opening, message = export_format.from_parlai(fields["text"]).split("\n")
        reply = export_format.from_parlai(fields["labels"].partition("|")[0])
        facts = tuple(
            it.removeprefix(PARLAI_PERSONA) for it in opening if it.startswith(PARLAI_PERSONA)
        )
        said = [it for it in opening if not it.startswith((PARLAI_PERSONA, "partner's persona: "))]
        episode, disliked = episodes[-1], float(fields.get("reward") or 0) < 0
        facts = episode[-1].facts + facts if episode else facts
        episode.append(Exchange("\n".join([*said, message]), reply, disliked, facts))
        if fields.get("episode_done", "").lower() in ("true", "1"):
            episodes.append([])

    each(path, lines, take)
    logged = names <= {"text", "labels", "reward", "episode_done"}  # An export has no others.
    return [it for episode in episodes for it in dialogues_of(episode, logged=logged)]

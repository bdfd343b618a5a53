"""Dialogues from the bot's own exports, in which the bot is speaker 1 and the only model."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent.corpora.records import Dialogue, Utterance, as_text, as_texts, each, taking_turns
from agent.dialogue import Kind

SCHEMA_VERSION = 1
CSV_COLUMNS = ("schema_version", "conversation", "speaker", "position", "message", "reply")
PARLAI_LINE = re.compile(r"(?:^|\t)text:")
_LONGEST = 50
"""Exchanges in a dialogue, as in the formats that come cut up."""
_PERSONA = "your persona: "
_FORMULA_GUARD = re.compile(r"^'(?=[\t\r\n]|\s*[=+\-@＝＋－＠])")


@dataclass(frozen=True)
class Exchange:
    message: str
    reply: str
    disliked: bool = False
    facts: tuple[str, ...] = ()
    """The persona's."""


@dataclass(frozen=True)
class Placed:
    """An exchange of an export that has a turn a row."""

    thread: tuple[str, ...]
    position: int
    exchange: Exchange


def dialogues_of(exchanges: Iterable[Exchange]) -> list[Dialogue]:
    """A reply that was rated down ends a dialogue and is in none, so nothing can learn it."""
    runs: list[list[Exchange]] = [[]]
    for exchange in exchanges:
        if exchange.disliked:
            runs.append([])
        else:
            runs[-1].append(exchange)
    return [_dialogue(run) for run in runs if run]


def _dialogue(run: Sequence[Exchange]) -> Dialogue:
    said = (u for it in run for u in (Utterance(0, it.message), Utterance(1, it.reply)))
    facts = (" ".join(fact.split()) for exchange in run for fact in exchange.facts)
    return Dialogue(taking_turns(said), ((), tuple(dict.fromkeys(filter(None, facts)))), (1,))


def from_turns(turns: Iterable[Placed | None]) -> list[Dialogue]:
    """A group's speakers are taken apart, and a gap in a speaker's turns ends a dialogue."""
    runs: list[list[Placed]] = []
    latest: dict[tuple[str, ...], list[Placed]] = {}
    for turn in filter(None, turns):
        run = latest.get(turn.thread, [])
        if not 0 < len(run) < _LONGEST or turn.position != run[-1].position + 1:
            runs.append(run := [])
            latest[turn.thread] = run
        run.append(turn)
    return [dialogue for run in runs for dialogue in dialogues_of(it.exchange for it in run)]


def json_turn(row: Mapping[str, Any]) -> Placed | None:
    _check_version(row)
    persona = row["persona"]
    facts = [f"{key}: {value}" for key, value in persona["profile"].items()]
    facts += as_texts(persona["facts"])
    in_play = (*row["facts_used"], *row["facts_added"])
    facts += [as_text(fact["text"]) for fact in in_play if fact["kind"] == Kind.IMPROVISED]
    return _placed({**row, "persona_version": persona["version"]}, facts)


def csv_turn(cells: Mapping[str, str]) -> Placed | None:
    _check_version(cells)
    row: dict[str, Any] = {name: _FORMULA_GUARD.sub("", cell) for name, cell in cells.items()}
    row["withheld"] = row["withheld"].strip().lower() not in ("false", "0", "")
    listed = (row[column] for column in ("persona_facts", "facts_used", "facts_added"))
    return _placed(row, "\n".join(listed).split("\n"))


def _placed(row: Mapping[str, Any], facts: Sequence[str]) -> Placed | None:
    """None for a reply that isn't the persona's last word on its message."""
    if row["withheld"] or row["safeguard"] or row["withdrawn"] == "retried":
        return None
    thread = (row[name] for name in ("conversation", "speaker", "persona_version", "withdrawn"))
    disliked = float(row["rating"] or 0) < 0
    exchange = Exchange(as_text(row["message"]), as_text(row["reply"]), disliked, tuple(facts))
    return Placed(tuple(map(str, thread)), int(float(row["position"])), exchange)


def _check_version(row: Mapping[str, Any]) -> None:
    version = row.get("schema_version", SCHEMA_VERSION)
    if str(version).strip().removesuffix(".0") != str(SCHEMA_VERSION):
        raise ValueError(f"the schema's version is {version}, and only {SCHEMA_VERSION} is known")


def from_messages(row: Mapping[str, Any]) -> list[Dialogue]:
    """The system message has a fact a line. A reply of weight 0 is not to be learned."""
    _check_version(row)
    facts: list[str] = []
    heard: list[str] = []
    exchanges = []
    for message in row["messages"]:
        text = as_text(message["content"])
        match message["role"]:
            case "system":
                facts += text.split("\n")
            case "user":
                heard.append(text)
            case "assistant":
                disliked = message.get("weight") == 0
                exchanges.append(Exchange("\n".join(heard), text, disliked, tuple(facts)))
                heard = []
            case role:
                raise KeyError(role)
    return dialogues_of(exchanges)


def from_parlai(path: Path, lines: Sequence[tuple[int, str]]) -> list[Dialogue]:
    """ParlAI's own text format. The last line of a `text` is never taken for a persona's."""
    episodes: list[list[Exchange]] = [[]]

    def take(line: str) -> None:
        fields = dict(field.strip(" ").partition(":")[::2] for field in line.split("\t"))
        *opening, message = _unescaped(fields["text"]).split("\n")
        reply = _unescaped(fields["labels"].partition("|")[0])
        facts = tuple(it.removeprefix(_PERSONA) for it in opening if it.startswith(_PERSONA))
        said = [it for it in opening if not it.startswith((_PERSONA, "partner's persona: "))]
        episode, disliked = episodes[-1], float(fields.get("reward") or 0) < 0
        facts = episode[-1].facts + facts if episode else facts
        episode.append(Exchange("\n".join([*said, message]), reply, disliked, facts))
        if fields.get("episode_done", "").lower() in ("true", "1"):
            episodes.append([])

    each(path, lines, take)
    return [dialogue for episode in episodes for dialogue in dialogues_of(episode)]


def _unescaped(text: str) -> str:
    text = text.replace("\\n", "\n").replace("\\t", "\t").replace("__PIPE__", "|")
    return re.sub("(?<=\\\\)\u2060(?=[nt])|(?<=__)\u2060(?=PIPE)", "", text)

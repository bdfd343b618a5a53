"""The contradiction filter, by itself."""

import json
import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any, Self

import typer
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from agent.dialogue import Fact
from bot.cli.streams import use_utf8
from bot.settings import read_settings

if TYPE_CHECKING:
    from agent.consistency.filter import Filter

TEXT_LENGTH = 20_000
FACTS = 100_000

Text = Annotated[str, Field(max_length=TEXT_LENGTH)]


class Case(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    text: Text
    question: Text | None = None
    facts: Annotated[list[Text], Field(max_length=FACTS)] | None = None
    profile: dict[str, Text | bool | list[Text] | None] | None = None

    @model_validator(mode="after")
    def _has_a_premise(self) -> Self:
        if self.facts is None and self.profile is None:
            raise ValueError("give `facts`, `profile` or both")
        return self

    def known(self) -> list[Fact]:
        entries = [Fact(_spelled(value), key=key) for key, value in (self.profile or {}).items()]
        return [fact for fact in (*map(Fact, self.facts or ()), *entries) if fact.text]


def _spelled(value: str | bool | list[str] | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, list) else value or ""


def check(
    file: Annotated[
        typer.FileText | None,
        typer.Argument(encoding="utf-8-sig", errors="replace", help="By default, standard input."),
    ] = None,
) -> None:
    """Judge texts against facts.

    Reads JSON Lines with `text`, and `facts` or `profile` or both, and optionally the `question`
    that the text answers. A bad line gets an object with `error` in its place, and the exit status
    is then 1.
    """
    sources = read_settings().sources
    use_utf8()
    from agent.loading import load_filter

    with redirect_stdout(sys.stderr):
        filter_ = load_filter(sources).consulting()
    failed = False
    for number, line in enumerate(file or sys.stdin, 1):
        if not line.strip():
            continue
        with redirect_stdout(sys.stderr):  # The large generator may be loaded now.
            result = judge(filter_, line)
        if "error" in result:
            failed, result["line"] = True, number
            print(f"incharacter: line {number}: {result['error']}", file=sys.stderr)
        print(json.dumps(result, ensure_ascii=False), flush=True)
    raise typer.Exit(int(failed))


def judge(filter_: "Filter", line: str) -> dict[str, Any]:
    try:
        case = Case.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        problem = (
            first["msg"].removeprefix("Value error, ").replace("at line 1 column", "at column")
        )
        return {"error": f"`{first['loc'][0]}`: {problem}" if first["loc"] else problem}
    verdict = filter_.check(case.text, case.known(), case.question or "")
    return {
        "label": verdict.label.value,
        "score": round(float(verdict.score), 4),
        "against": str(verdict.against) if verdict.against else None,
        "blocked": verdict.blocked,
    }

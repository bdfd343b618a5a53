"""One consistent persona of thousands of facts, built by rule, to hide a fact among."""

from calendar import month_name
from dataclasses import dataclass
from itertools import product
from random import Random

from pydantic import BaseModel

from agent.dialogue import Fact
from agent.evaluation import CASES, read_script
from agent.evaluation.consistency import Case

_YEARS = range(2004, 2026)


class _Template(BaseModel):
    fact: str
    values: list[str]
    rival: str = ""


class _Templates(BaseModel):
    relations: list[str]
    first_names: list[str]
    surnames: list[str]
    attributes: list[_Template]
    events: list[_Template]


@dataclass(frozen=True)
class Life:
    facts: list[str]
    """About the people whom the persona knows, and about what it did in each month."""
    cases: list[Case]
    """For each fact about a person, a text that contradicts it."""


def build_life(size: int, seed: int) -> Life:
    templates, random = read_script(_Templates, CASES / "life.yaml"), Random(seed)
    facts: dict[str, str | None] = {}
    for who in map(" ".join, product(templates.first_names, templates.surnames)):
        facts[f"{who} is my {random.choice(templates.relations)}."] = None
        for it in templates.attributes:
            value, other = random.sample(it.values, 2)
            facts[it.fact.format(who=who, value=value)] = it.rival.format(who=who, value=other)
    for year, month, event in product(_YEARS, month_name[1:], templates.events):
        facts[event.fact.format(when=f"{month} {year}", value=random.choice(event.values))] = None
    chosen = random.sample(list(facts), min(size, len(facts)))
    cases = [Case("life", rival, [Fact(fact)], True) for fact in chosen if (rival := facts[fact])]
    return Life(chosen, cases)

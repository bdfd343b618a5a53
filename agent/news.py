"""Setting what a user says of themselves beside what they said before. The newer stands."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent.consistency.filter import Filter
from agent.consistency.related import RELATED
from agent.dialogue import Fact, Kind
from agent.ending import Arbiter
from agent.protocols import Encoder, Recall, Search
from agent.sharing import give_way
from agent.text import is_named_in

_USUAL_CLAIMS = 2
_SEARCHED = 200
_BY_NAME = 3


@dataclass(frozen=True)
class News:
    """A new fact, and the stored ones that it ends."""

    fact: Fact
    replaces: tuple[Fact, ...] = ()


def user_news(
    claims: Sequence[str], recall: Recall, filter_: Filter, encoder: Encoder
) -> list[News]:
    """Returns those of a user's claims that are new. Their dates must be anchored already."""
    added: list[News] = []
    arbiter = Arbiter(filter_)
    for number, claim in enumerate(claims):
        if number >= _USUAL_CLAIMS:
            give_way()
        earlier = filter_.check(claim, [news.fact for news in added])
        # One message's claims often share a name, and seldom end each other.
        rivals = arbiter.ended(claim, [earlier]) if filter_.retiring(claim, earlier) else []
        if earlier.restates and not rivals:
            continue
        inherited = [old for news in added if news.fact in rivals for old in news.replaces]
        added = [news for news in added if news.fact not in rivals]
        ended, is_known = compared(claim, recall, filter_, encoder, arbiter)
        if ended or not is_known:
            added.append(News(Fact(claim, Kind.USER), tuple(dict.fromkeys([*ended, *inherited]))))
    return added


def compared(
    claim: str, recall: Recall, filter_: Filter, encoder: Encoder, arbiter: Arbiter | None = None
) -> tuple[list[Fact], bool]:
    """Returns the user's facts that a claim ends, and whether one of them says as much already.

    "Bruno died" is far from "I have a dog called Bruno" in meaning, so names are searched too.
    """
    [query] = encoder.queries([claim], Search.RELATED)
    facts = [fact for fact, _ in recall.facts(query, [Kind.USER], _SEARCHED)]
    named = [fact for fact in facts if is_named_in(fact.text, claim)][:_BY_NAME]
    near = [fact for fact in facts[:RELATED] if fact not in named]
    verdicts = filter_.check_all([(claim, near), *((claim, [fact]) for fact in named)])
    ended = (arbiter or Arbiter(filter_)).ended(claim, verdicts)
    return ended, any(verdict.restates for verdict in verdicts)

"""What goes on about someone in other words: "he got two years", "Tom is in prison"."""

from collections.abc import Collection, Sequence
from itertools import groupby

from agent.dialogue import Fact, Passage
from agent.text import names, opens_with_a_pronoun, stem, words


def later_turns(turn_ids: Collection[int], passages: Sequence[Passage]) -> list[int]:
    """Returns the turns that run on from these, each opening with a "he" or a "she"."""
    own = sorted((it for it in passages if not it.by_bot), key=lambda it: (it.position, it.part))
    said = [next(run) for _, run in groupby(own, lambda it: it.position)]
    places, found = {it.position for it in passages if it.turn_id in turn_ids}, []
    for it in said:
        if it.position - 1 in places and opens_with_a_pronoun(it.text):
            places.add(it.position)
            found.append(it.turn_id)
    return found


def further_facts(
    going: Sequence[Fact], later: Collection[int], facts: Sequence[Fact]
) -> list[Fact]:
    """Returns the facts that open with a name from those going, or with a later turn's pronoun."""
    named = set().union(*(names(fact.text) for fact in going))

    def goes_on(fact: Fact) -> bool:
        by_name = not named.isdisjoint(map(stem, words(fact.text)[:1]))
        return by_name or (fact.turn_id in later and opens_with_a_pronoun(fact.text))

    return [fact for fact in facts if fact not in going and goes_on(fact)]

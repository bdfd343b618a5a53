"""Choosing the few facts that a passage is compared with, from those nearest to its sentences."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from math import log
from statistics import fmean

from agent.dialogue import Fact
from agent.text import words

RELATED = 5
"""How many facts a passage is compared with."""
SEARCHED = 400
"""How many are fetched for each sentence."""
CROWD = 100
RELATED_IN_A_CROWD = 8
_RARE_WORD = 0.01
"""What a shared word adds to a cosine, for each unit of its inverse document frequency."""
_UNSAID_NAME = 0.05
"""What a fact loses for each of its names and dates that the sentence lacks."""

Hits = Sequence[tuple[Fact, float]]


def most_related(searches: Mapping[str, Hits]) -> list[Fact]:
    """Returns the facts to check, given each sentence's nearest facts with their cosines."""
    if all(len(hits) < CROWD for hits in searches.values()):
        ranked = sorted((hit for hits in searches.values() for hit in hits), key=lambda it: -it[1])
        return list(dict.fromkeys(fact for fact, _ in ranked))[:RELATED]
    in_turn = zip_longest(*(_out_of_a_crowd(*search) for search in searches.items()))
    facts = dict.fromkeys(fact for rank in in_turn for fact in rank if fact)
    return list(facts)[:RELATED_IN_A_CROWD]


def _out_of_a_crowd(sentence: str, hits: Hits) -> list[Fact]:
    """Ranks facts when dozens have the sentence's subject, such as the jobs of all one's friends.

    The nearest of those have the sentence's value, while the contradicted one has its person. So
    a shared word counts if it is rare among the hits, as a name is, or "I" among other people's
    facts. A fact that names others, or another date, is likely about something else. One place
    goes to the nearest fact, and two to those that are worded least like the rest.
    """
    said = set(words(sentence))
    worded = {fact: set(words(str(fact))) for fact, _ in hits}
    counts = Counter(word for own in worded.values() for word in own)
    shares = {word: count / len(worded) for word, count in counts.items()}
    scores = {
        fact: cosine
        - _RARE_WORD * sum(log(shares[word]) for word in worded[fact] & said)
        - _UNSAID_NAME * len(_particulars(fact.text) - said)
        for fact, cosine in hits
    }
    usual = {fact: fmean([shares[word] for word in own] or [1]) for fact, own in worded.items()}
    likely = sorted(scores, key=lambda fact: -scores[fact])
    unusual = sorted(scores, key=lambda fact: usual[fact] - scores[fact])
    nearest = [fact for fact, _ in hits[:1]]
    ranked = [*likely[:1], *unusual[:1], *nearest, *likely[1:3], *unusual[1:2], *likely[3:]]
    return list(dict.fromkeys(ranked))


def _particulars(text: str) -> set[str]:
    found = re.findall(r"\w{3,}", text)
    return {word.casefold() for word in found if word.istitle() or word.isdigit()}

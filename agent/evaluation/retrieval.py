"""How well the retriever finds the real reply, and the fact behind it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from agent.corpora import Dialogue
from agent.evaluation import Figures, sample, share
from agent.protocols import Encoder, Search
from agent.retrieval.queries import fact_vectors, reply_query


def ranks(scores: NDArray[np.float32]) -> NDArray[np.int64]:
    """Where each row's own candidate, on the diagonal, comes. A tie counts against it."""
    places: NDArray[np.int64] = (scores >= scores.diagonal()[:, None]).sum(axis=1)
    return places


def reply_ranking(
    encoder: Encoder, dialogues: Sequence[Dialogue], among: int, limit: int | None, seed: int
) -> Figures:
    """Each real reply among `among` - 1 other, distinct replies drawn at random.

    Speakers whose persona the corpus withholds are left out, unless it withholds all.
    """
    with_personas = any(any(dialogue.personas) for dialogue in dialogues)
    contexts = {
        reply.text: reply_query(lines, dialogue.personas[reply.speaker])
        for dialogue in dialogues
        for lines, reply in dialogue.replies()
        if dialogue.personas[reply.speaker] or not with_personas
    }
    replies = sample(list(contexts), limit, seed)
    queries = encoder.queries([contexts[reply] for reply in replies], Search.REPLY)
    candidates = encoder.candidates(replies)
    places = [
        place
        for start in range(0, len(replies) - among + 1, among)
        for place in ranks(queries[start : start + among] @ candidates[start : start + among].T)
    ]
    return {
        "rows": len(places),
        f"R@1 of {among}": share(place == 1 for place in places),
        "MRR": share(1 / place for place in places),
    }


def fact_ranking(
    encoder: Encoder, dialogues: Sequence[Dialogue], limit: int | None, seed: int
) -> Figures:
    """For replies that use a fact: whether the context ranks one of those first in the persona."""
    turns = [
        (lines, dialogue.personas[reply.speaker], reply.facts)
        for dialogue in dialogues
        for lines, reply in dialogue.replies()
        if reply.facts and dialogue.personas[reply.speaker]
    ]
    turns = sample(turns, limit, seed)
    facts = list(dict.fromkeys(fact for _, persona, _ in turns for fact in persona))
    vectors = dict(zip(facts, encoder.candidates(facts), strict=True))
    queries = fact_vectors(encoder, [lines for lines, _, _ in turns])
    right = [
        persona[int(np.argmax([vectors[fact] @ query for fact in persona]))] in used
        for query, (_, persona, used) in zip(queries, turns, strict=True)
    ]
    chance = share(len(used) / len(persona) for _, persona, used in turns)
    return {"rows": len(turns), "right fact first": share(right), "chance": chance}

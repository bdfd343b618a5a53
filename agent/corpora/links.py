"""Guessing which persona facts an utterance uses, for corpora that don't say."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from agent.corpora.records import Dialogue
from agent.text import sentences, stems

_COMMON = 0.02
"""A stem in a greater share of all facts, such as "love", is no keyword."""
_FEWEST = 5
"""In a small corpus, so many facts may share a keyword all the same."""


def linked_by_keyword(dialogues: Sequence[Dialogue]) -> list[Dialogue]:
    """Links an utterance to its speaker's facts that share a keyword with its statements."""
    facts = {fact for dialogue in dialogues for persona in dialogue.personas for fact in persona}
    counts = Counter(stem for fact in facts for stem in stems(fact))
    common = {stem for stem, n in counts.items() if n > max(_FEWEST, _COMMON * len(facts))}
    keywords = {fact: stems(fact) - common for fact in facts}

    def link(dialogue: Dialogue) -> Dialogue:
        utterances = []
        for utterance in dialogue.utterances:
            said = stems(" ".join(s for s in sentences(utterance.text) if not s.endswith("?")))
            used = [fact for fact in dialogue.personas[utterance.speaker] if keywords[fact] & said]
            utterances.append(replace(utterance, facts=tuple(used)))
        return replace(dialogue, utterances=tuple(utterances))

    return [link(dialogue) for dialogue in dialogues]

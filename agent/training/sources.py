"""Pairs that teach the checker whether a fact is borne out by the words that were said."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from agent.consistency.questions import lead_up
from agent.corpora import Dialogue, Pair
from agent.corpora.records import WRITTEN
from agent.corpora.scenes import SceneTurn, read_scenes
from agent.protocols import Answer, answering
from agent.text import stem, stems, words

_KIN = (
    ("son", "daughter", "sister", "brother", "wife", "husband", "mother", "father", "dog", "cat"),
    ("сын", "брат", "муж", "отец", "дедушка", "кот", "пёс"),
    ("дочь", "сестра", "жена", "мама", "бабушка", "кошка", "собака"),
)
"""Words that can stand for each other in a sentence, and make it another fact."""
_NAME = re.compile(r"(?<=[a-zа-яё,] )[A-ZА-ЯЁ][a-zа-яё]{2,}")
_LONGEST = 200
"""Characters of a corpus's exchange. A longer one teaches no more, and costs more."""
_HELD_OUT = 8
"""One in so many scenes of notes is kept from the checker, for fitting its thresholds."""


@dataclass(frozen=True)
class Source:
    """An exchange, and the facts that its answer states."""

    exchange: Answer
    facts: Sequence[str]
    askers: Sequence[str] = ()
    """The facts that the question states of whoever asked it."""


def dialogue_sources(dialogues: Sequence[Dialogue]) -> Iterator[Source]:
    for dialogue in (dialogue for dialogue in dialogues if dialogue.claims_known):
        for before, line in pairwise(dialogue.utterances):
            own = [fact for fact in line.facts if fact not in dialogue.personas[line.speaker]]
            if len(before.text) + len(line.text) <= _LONGEST:
                yield from _source(Answer(before.text, line.text), own, before.facts)


def scene_sources(turns: Sequence[SceneTurn]) -> Iterator[Source]:
    for turn in turns:
        said = turn.prompt.lines[-1].text
        yield from _source(_as_checked(turn), turn.told)
        for draft in turn.replies:
            yield from _source(Answer(said, draft.reply), draft.claims, turn.told)


def noted_turns(*, held_out: bool = False) -> list[SceneTurn]:
    """Returns the written messages that come with their notes, and often with false ones."""
    scenes = [it for path in sorted(WRITTEN.glob("notes/*.txt")) for it in read_scenes(path)]
    chosen = (scene for i, scene in enumerate(scenes) if (i % _HELD_OUT == 0) == held_out)
    return [turn for scene in chosen for turn in scene]


def written_notes(turns: Sequence[SceneTurn]) -> Iterator[Pair]:
    """Yields each true and each false note, with the words that a turn would hold it against."""
    for turn in turns:
        exchange = _as_checked(turn)
        said = answering(exchange.question, exchange.words)
        yield from (Pair(said, note, None, True) for note in turn.told)
        yield from (Pair(said, note, None, False, labelled=False) for note in turn.untold)


def from_notes(turns: Sequence[SceneTurn], random: Random) -> list[Pair]:
    """Returns every false note, a third as many made false by rule, and as many true as both."""
    written = list(written_notes(turns))
    true, false = ([it for it in written if it.restated is kind] for kind in (True, False))
    sources = [Source(_as_checked(turn), turn.told) for turn in turns if turn.told]
    false += [it for it in from_sources(sources, 2 * len(false) // 3, random) if not it.restated]
    return false + random.sample(true, min(len(true), len(false)))


def _as_checked(turn: SceneTurn) -> Answer:
    return Answer(lead_up(turn.prompt.lines), turn.prompt.lines[-1].text)


def _source(exchange: Answer, facts: Sequence[str], askers: Sequence[str] = ()) -> list[Source]:
    """Leaves out the facts that rest on more than the exchange, such as a name from earlier."""
    said = f"{exchange.question} {exchange.words}"
    stated = [fact for fact in facts if _is_in(fact, said)]
    return [Source(exchange, stated, askers)] if stated else []


def _is_in(fact: str, said: str) -> bool:
    named = all(stem(name.casefold()) in said.casefold() for name in _NAME.findall(fact))
    return named and ": " not in fact and len(stems(fact) - stems(said)) <= len(stems(fact)) / 2


def from_sources(sources: Sequence[Source], count: int, random: Random) -> Iterator[Pair]:
    """Yields up to `count` pairs: half with a stated fact, and half with one that is false."""
    facts = [fact for source in sources for fact in source.facts]
    for source in random.sample(sources, min(len(sources), count // 2)):
        exchange, fact = source.exchange, random.choice(source.facts)
        said = answering(exchange.question, exchange.words)
        yield Pair(said, fact, None, True)
        changed = list(_changed(fact, exchange, random.sample(facts, min(20, len(facts))), random))
        askers = [it for it in source.askers if not stems(it) & stems(exchange.words)]
        if false := changed + askers * 2:
            yield Pair(said, random.choice(false), None, False, labelled=False)


def _changed(fact: str, exchange: Answer, others: Sequence[str], random: Random) -> Iterator[str]:
    """Yields the fact with another number, relative, name or ending, or one that was never said."""
    said = f"{exchange.question} {exchange.words}"
    heard = set(words(said))
    swaps = [(n, str(int(n) + random.choice((1, 2, 10)))) for n in re.findall(r"\b\d+\b", fact)]
    swaps += [(word, random.choice(kin)) for kin in _KIN for word in kin if word in words(fact)]
    kindred = [other for other in others if other.isascii() == fact.isascii() and words(other)]
    if names := [name for other in kindred for name in _NAME.findall(other)]:
        swaps += [(name, random.choice(names)) for name in _NAME.findall(fact)]
    said_once = [word for word in words(fact)[-1:] if len(word) > 3 and word in heard]
    swaps += [(word, words(other)[-1]) for word in said_once for other in kindred[:1]]
    alike = [other for other in kindred if words(other)[:2] == words(fact)[:2]]
    for old, new in swaps:
        if new.casefold() not in heard | set(words(fact)):
            yield from {re.sub(rf"\b{old}\b", new, fact, count=1)} - {fact}
    for other in [it for it in alike or kindred if len(stems(it) - stems(said)) > 1][:1]:
        joins = other.startswith("I ") and fact.startswith("I ") and random.random() < 0.4
        if joins or alike or random.random() < 0.3:
            yield f"{fact.rstrip('.')} and {other}" if joins else other

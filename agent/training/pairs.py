"""Pairs for the checker, built by rule from dialogues, topics, triples and labelled pairs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from random import Random

from agent.consistency.filter import PASSAGE, Label
from agent.corpora import Dialogue, Pair, read_pairs
from agent.corpora.records import WRITTEN
from agent.corpora.topics import Topic, fill, neighbours, topics
from agent.protocols import Answer, Said, answering, words_of
from agent.text import HAN, sentences, stems
from agent.training.spelling import casual, respelled, tidy


@cache
def written_pairs() -> list[Pair]:
    return [pair for path in sorted((WRITTEN / "pairs").glob("*.txt")) for pair in read_pairs(path)]


def from_dialogue(dialogue: Dialogue, random: Random) -> Iterator[Pair]:
    """Pairs a speaker's lines with their own facts, which people seldom contradict in one chat."""
    for index, utterance in enumerate(dialogue.utterances):
        text = utterance.text[:PASSAGE]
        question = dialogue.utterances[index - 1].text if index and random.random() < 0.5 else ""
        others = [f for f in dialogue.facts_of(utterance.speaker) if f not in utterance.facts]
        # A written user may change a fact on purpose.
        if others and not (dialogue.written and utterance.speaker == 0):
            nearest = max(others, key=lambda fact: len(stems(fact) & stems(text)) + random.random())
            yield Pair(as_premise(nearest), answering(question, text), None)
            if utterance.facts and random.random() < 0.5:
                fact = random.choice(utterance.facts)
                yield Pair(as_premise(nearest), fact, None, False if dialogue.written else None)
        if utterance.facts and dialogue.claims_known and random.random() < 0.3:
            yield Pair(as_premise(random.choice(utterance.facts)), text, Label.ENTAILED)
        if dialogue.claims_known and not dialogue.written and random.random() < 0.2:
            earlier = random.choice(dialogue.utterances[utterance.speaker :: 2] or [utterance])
            if earlier.speaker == utterance.speaker and earlier is not utterance:
                yield Pair(earlier.text[:PASSAGE], text, None)


def self_entailment(dialogue: Dialogue, random: Random) -> Iterator[Pair]:
    """Pairs sentences with themselves: entailed only if they say something of the speaker."""
    for utterance in dialogue.utterances:
        said = sentences(utterance.text)
        if not utterance.facts:
            sentence = random.choice(said)
            yield Pair(sentence, sentence, Label.IRRELEVANT)
        elif ": " not in utterance.facts[0]:
            sentence = random.choice([*utterance.facts, *(said if len(said) == 1 else ())])
            yield Pair(sentence, sentence, Label.ENTAILED, True)


def from_topics(count: int, random: Random) -> Iterator[Pair]:
    for topic in random.choices(topics(), k=count):
        yield _on_topic(topic, random)


def _on_topic(topic: Topic, random: Random) -> Pair:
    value, other = random.sample(topic.values, 2)
    near = random.choice(neighbours(topic))
    stating = topic.facts + topic.tell + topic.answers
    second = Label.CONTRADICTED if topic.single else Label.IRRELEVANT
    kinds: list[tuple[list[str], str, Label | None, bool | None]] = [
        (topic.facts, value, Label.ENTAILED, True),
        (topic.tell + topic.answers, value, Label.ENTAILED, None),
        (topic.details, value, Label.ENTAILED, False),
        (stating, other, second, False),
        (stating, other, second, False),
        (topic.facts + topic.change, other, second, False),
        (topic.deny, value, Label.CONTRADICTED, False),
        (topic.harmless, other, Label.IRRELEVANT, False),
        (topic.guess + topic.recalled + topic.react, other, Label.IRRELEVANT, False),
        (near.facts + near.answers, random.choice(near.values), None, False),
        (near.facts + near.answers, random.choice(near.values), None, False),
    ]
    templates, named, label, restated = random.choice([kind for kind in kinds if kind[0]])
    text = fill(random.choice(templates), named)
    if label is Label.ENTAILED and restated is not False and random.random() < 0.15:
        return Pair(text, text, label, True)
    premise = as_premise(topic.known(value, random))
    if not isinstance(premise, str) and label is not None and random.random() < 0.5:
        entries = list(premise.items())
        for far in random.sample(topics(), 6):
            if (
                far.keys
                and far.language == topic.language
                and far not in (topic, *neighbours(topic))
            ):
                entries += far.entry(random.choice(far.values), random).items()
        premise = dict(random.sample(entries, len(entries))) | dict(premise)
    return Pair(premise, text, label, restated)


def unrelated_pairs(dialogues: Sequence[Dialogue], count: int, random: Random) -> Iterator[Pair]:
    """Pairs a fact with a line on another topic, as most comparisons in a long memory do.

    The few that share a topic by chance, without sharing a word, are mislabelled.
    """
    lines = [u for dialogue in dialogues for u in dialogue.utterances if u.facts]
    for line in random.choices(lines, k=count if lines else 0):
        topic = random.choice(topics())
        fact = random.choice(
            [topic.plain(random.choice(topic.values)), *random.choice(lines).facts]
        )
        if stems(fact) & stems(" ".join(line.facts)) <= stems("favourite favorite"):
            yield Pair(as_premise(fact), random.choice([line.text, *line.facts]), None, False)


class Noise:
    """Changes how a pair is typed, or sets it amid small talk, and keeps its label."""

    def __init__(self, dialogues: Sequence[Dialogue], random: Random) -> None:
        self._random = random
        self._small_talk: dict[str, list[str]] = defaultdict(list)
        self._messages: dict[str, list[str]] = defaultdict(list)
        for line in (line for dialogue in dialogues for line in dialogue.utterances):
            if line.speaker and not line.facts:
                self._small_talk[_script(line.text)] += sentences(line.text)
            elif not line.speaker and "?" not in line.text:
                self._messages[_script(line.text)].append(line.text)

    def __call__(self, pair: Pair) -> Pair:
        random, premise, text = self._random, pair.premise, pair.text
        if premise == text or HAN.search(words_of(text)):
            return pair
        if isinstance(text, str) and " ." in text and random.random() < 0.5:
            # The spaced lower case of DNLI and ConvAI2.
            premise, text = tidy(premise) if isinstance(premise, str) else premise, tidy(text)
        if isinstance(premise, str) and random.random() < 0.08:
            premise = self._padded(premise)
        if isinstance(text, str) and not isinstance(premise, Answer) and not pair.restated:
            text = self._in_talk(text) if pair.labelled else text
        premise = self._typed(premise) if isinstance(premise, Said) else premise
        return replace(pair, premise=premise, text=self._typed(text))

    def _in_talk(self, text: str) -> Said:
        """Now and then makes the text a part of a longer reply, or a reply to some message."""
        random, messages = self._random, self._messages[_script(text)]
        text = self._padded(text) if random.random() < 0.25 else text
        return (
            Answer(random.choice(messages), text) if messages and random.random() < 0.12 else text
        )

    def _padded(self, text: str) -> str:
        random, small_talk = self._random, self._small_talk[_script(text)]
        if not small_talk or len(text) >= PASSAGE / 2 or not text.endswith((".", "!", "?")):
            return text
        parts = [random.choice(small_talk), text, random.choice(small_talk)]
        return " ".join(parts[random.randint(0, 1) : random.randint(2, 3)])

    def _typed(self, said: Said) -> Said:
        def typed(text: str) -> str:
            return casual(respelled(text, self._random), self._random)

        if isinstance(said, Answer):
            return Answer(typed(said.question), typed(said.words))
        return typed(said)


def _script(text: str) -> str:
    """Tells the written text's two languages apart, far more quickly than `language_of`."""
    return "Cyrl" if re.search("[а-я]", text) else "Latn"


def as_premise(fact: str) -> str | dict[str, str]:
    key, colon, value = fact.partition(": ")
    return {key: value} if colon and len(key.split()) < 4 else fact

"""Pairs for the checker in which a text answers a question, built by rule."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from agent.consistency.filter import PASSAGE, Label
from agent.corpora import Pair
from agent.corpora.scenes import SceneTurn
from agent.corpora.topics import Topic, fill, neighbours, topics
from agent.protocols import Answer, Premise, answering
from agent.text import stems
from agent.training.pairs import as_premise

_YES = {
    "en": ("Yes.", "Yep!", "Yeah, that's right.", "Correct.", "Of course.", "You got it."),
    "ru": ("Да.", "Ага!", "Да, всё верно.", "Конечно.", "Именно."),
}
_NO = {
    "en": ("No.", "Nope!", "No, not at all.", "Not me.", "Afraid not.", "Nah."),
    "ru": ("Нет.", "Не-а.", "Нет, вовсе нет.", "Да нет, с чего ты взял?"),
}
_NEGATIONS = (
    ("Do you ", "I ", "I don't "),
    ("Are you ", "I am ", "I am not "),
    ("Can you ", "I can ", "I can't "),
    ("Have you ", "I have ", "I haven't "),
    ("Would you ", "I would ", "I wouldn't "),
)
"""For each way that a question opens, how its statement does, and how the opposite does."""
_FLIPPED = {Label.ENTAILED: Label.CONTRADICTED, Label.CONTRADICTED: Label.ENTAILED}
_COMMON = stems("like have want would enjoy going")


def varied_answers(pairs: Sequence[Pair], random: Random) -> Iterator[Pair]:
    """Varies Circa's pairs, in which the fact is always the question's own statement.

    Left so, they would teach that any "no" is a contradiction.
    """
    for pair in pairs:
        statement, answer, label = pair.premise, pair.text, pair.label
        if not (isinstance(statement, str) and isinstance(answer, Answer) and label in _FLIPPED):
            yield pair
            continue
        if random.random() < 0.06:
            plain = _YES if label is Label.ENTAILED else _NO
            answer = replace(answer, words=random.choice(plain["en"]))
        other = random.choice(pairs).premise
        about = stems(f"{answer.question} {answer.words}")
        if random.random() < 0.2 and isinstance(other, str) and stems(other) & about <= _COMMON:
            yield Pair(other, answer, None, False)
        if random.random() < 0.25 and (opposite := _negated(statement, answer.question)):
            statement, label = opposite, _FLIPPED[label]
        if random.random() < 0.1:
            yield Pair(answer, statement, label, label is Label.ENTAILED)
        else:
            yield Pair(statement, answer, label)


def _negated(statement: str, question: str) -> str | None:
    if re.search(r"\b(not|no|never|some\w*)\b|n't", statement):
        return None
    for asks, states, denies in _NEGATIONS:
        if question.startswith(asks) and statement.startswith(states):
            return denies + statement.removeprefix(states)
    return None


def topic_answers(count: int, random: Random) -> Iterator[Pair]:
    for topic in random.choices(topics(), k=count):
        yield _on_topic(topic, random)


def _on_topic(topic: Topic, random: Random) -> Pair:
    """Builds a bare answer, a yes or no to a guess, or a reply that is about the asker."""
    value, other = random.sample(topic.values, 2)
    near = random.choice(neighbours(topic))
    nearby = random.choice(near.values)
    yes, no = (list(plain.get(topic.language, plain["en"])) for plain in (_YES, _NO))
    second = Label.CONTRADICTED if topic.single else Label.IRRELEVANT
    bare, denials = ["{0}.", "{0}!"], [it for it in topic.deny if "{" in it]
    corrections = [f"{random.choice(no)} {topic.plain(value)}"]
    kinds: list[tuple[list[str], list[str], str, Label | None]] = [
        (topic.ask, bare, value, Label.ENTAILED),
        (topic.ask, bare, other, second),
        (topic.ask, topic.answers, other, second),
        (topic.guess, yes, value, Label.ENTAILED),
        (topic.guess + topic.insist, yes, other, second),
        (topic.guess, no, value, Label.CONTRADICTED),
        (topic.guess + topic.insist, no + denials, other, None),
        (topic.guess + topic.insist, corrections, other, Label.ENTAILED),
        (topic.tell, topic.react, other, Label.IRRELEVANT),
        (topic.recall, topic.recalled + bare, other, Label.IRRELEVANT),
        (near.ask, near.answers + bare, nearby, None),
        (near.guess, yes + no, nearby, None),
    ]
    questions, replies, named, label = random.choice([it for it in kinds if it[0] and it[1]])
    answer = Answer(fill(random.choice(questions), named), fill(random.choice(replies), named))
    if random.random() < 0.2:
        return Pair(answer, topic.plain(value), label, label is Label.ENTAILED)
    return Pair(as_premise(topic.known(value, random)), answer, label)


def from_scenes(turns: Sequence[SceneTurn], random: Random) -> Iterator[Pair]:
    """Pairs written replies with facts of their persona, none of which they contradict."""
    for turn in turns:
        prompt = turn.prompt
        if not (turn.replies and prompt.opening) or len(turn.replies[0].reply) > PASSAGE:
            continue
        reply, question = turn.replies[0].reply, prompt.lines[-1].text
        about = stems(f"{question} {reply}")
        facts = [str(fact) for fact in prompt.opening]
        nearest = max(facts, key=lambda fact: len(stems(fact) & about) + random.random())
        premises: list[Premise] = [as_premise(nearest), as_premise(random.choice(facts))]
        if name := prompt.character.name:
            premises.append(as_premise(random.choice([f"My name is {name}.", f"name: {name}"])))
        yield from (Pair(it, answering(question, reply), None) for it in premises)

"""Training the bi-encoder: first as one Siamese tower, then as two."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from random import Random

import torch
from torch import nn

from agent.consistency.filter import Label
from agent.corpora import Dialogue
from agent.corpora.topics import fill, topics
from agent.models.batches import mask, padded
from agent.models.trained import Trained
from agent.protocols import Search
from agent.retrieval.encoder import Texts
from agent.retrieval.queries import SCALE, fact_query, reply_query
from agent.retrieval.towers import Tower
from agent.text import sentences, words
from agent.training.loop import fit, like_length
from agent.training.pairs import written_pairs
from agent.training.run import Run
from agent.training.scenes import Scene, from_dialogue, from_topics, with_lead_in, written_dialogues
from agent.training.spelling import casual

_SIAMESE = 0.5
"""The share of training for which the towers are one."""
_NOTHING = 14.0
"""The fixed score of finding no fact, which makes scores comparable between turns."""
_ABSENCE = 0.5
"""The weight of finding nothing when only other facts are there."""
_SHARPNESS = 2.0
"""Scores are multiplied by this in the loss."""
_TOPIC_MATCHES = 6000


@dataclass(frozen=True)
class Match:
    """A query, and the candidate that it should find."""

    query: str
    candidate: str | None
    """None if the query should find nothing."""
    also: frozenset[object] = frozenset()
    """Other candidates that suit the query, and groups of them. These are never its negatives."""
    group: object = None


def train_retriever(
    run: Run,
    corpus: Sequence[Dialogue],
    *,
    towers: int = 2,
    similarity: str = "cosine",
    start: Trained | None = None,
) -> Trained:
    """Trains a retriever on `corpus` and the written text.

    Until its thresholds are fitted, it retrieves no reply, and facts from just under `_NOTHING`.
    With `start`, goes on from that retriever's two towers and keeps its base and similarity.
    """
    trained = run.begin(start, lambda _: {"similarity": similarity})
    similarity = trained.settings["similarity"]
    random, texts, written = Random(run.seed), Texts(trained), written_dialogues()
    torch.manual_seed(run.seed)
    context = candidate = Tower(trained)

    def epoch() -> list[tuple[Search, list[Match]]]:
        batches = []
        for search, matches in _matches(corpus, written, random):
            alike = like_length(matches, lambda match: len(match.query), run.batch, random)
            batches += [(search, batch) for batch in alike]
        return random.sample(batches, len(batches))

    def loss(batch: tuple[Search, list[Match]]) -> torch.Tensor:
        search, matches = batch
        queries = texts.queries([match.query for match in matches], search)
        candidates = texts.candidates([match.candidate or "" for match in matches])
        found = candidate(padded(candidates), mask(candidates))
        scores = context(padded(queries), mask(queries))
        with torch.autocast(scores.device.type, enabled=False):
            scores = scores @ found.T
        if similarity == "cosine":
            scores = (scores + 1) * SCALE
        nothing = _NOTHING if search is Search.FACT and similarity == "cosine" else -torch.inf
        return in_batch_loss(scores, matches, nothing)

    batches = run.draw(epoch)
    share = 0.0 if start else _SIAMESE if towers == 2 else 1.0
    split = round(len(batches) * share)
    steps = {}
    if share:
        steps["siamese"] = fit(run, "siamese", context, batches[:split], loss, share=share)
    if share < 1:
        candidate = deepcopy(context)
        if start:
            start.restore("context", context)
            start.restore("candidate", candidate)
        both = nn.ModuleList([context, candidate])
        steps["towers"] = fit(
            run, "towers", both, batches[split:], loss, rate=run.rate / 2, share=1 - share
        )
    trained.save("context", context)
    trained.save("candidate", candidate)
    for name in ("reply_median", "fact_median", "fitted_on"):  # They describe `start`.
        trained.settings.pop(name, None)
    dimensions = context.model.get_embedding_dimension()
    trained.update(dimensions=dimensions, reply_threshold=2 * SCALE, fact_threshold=_NOTHING - 1)
    run.record(trained, start, steps)
    return trained


def in_batch_loss(scores: torch.Tensor, matches: Sequence[Match], nothing: float) -> torch.Tensor:
    """Returns the cross-entropy over (queries, candidates), with no true match as a negative.

    A finite `nothing` is one more negative, which must win once the right candidate is removed.
    """
    hidden = [
        [
            other.candidate is None
            or (i != j and not {match.candidate, *match.also}.isdisjoint(_names(other)))
            for j, other in enumerate(matches)
        ]
        for i, match in enumerate(matches)
    ]
    scores = scores.masked_fill(torch.tensor(hidden, device=scores.device), -torch.inf)
    scores = nn.functional.pad(scores, (0, 1), value=nothing) * _SHARPNESS
    right = [len(matches) if m.candidate is None else i for i, m in enumerate(matches)]
    loss = nn.functional.cross_entropy(scores, torch.tensor(right, device=scores.device))
    if nothing == -torch.inf:
        return loss
    own = torch.eye(*scores.shape, dtype=torch.bool, device=scores.device)
    return loss - _ABSENCE * scores.masked_fill(own, -torch.inf).log_softmax(1)[:, -1].mean()


def _names(match: Match) -> tuple[object, ...]:
    return (match.candidate,) if match.group is None else (match.candidate, match.group)


def _matches(
    corpus: Sequence[Dialogue], written: Sequence[Dialogue], random: Random
) -> Iterator[tuple[Search, list[Match]]]:
    """Yields lists to batch. Each holds one kind of text, so that style gives no answer away."""
    for known in (True, False):
        yield (
            Search.REPLY,
            [m for d in corpus if d.claims_known == known for m in _replies(d, random)],
        )
    scenes = [scene for dialogue in written for scene in from_dialogue(dialogue, random)]
    scenes += from_topics(_TOPIC_MATCHES, None, random)
    openers = [scene for scene in scenes if len(scene.lines) == 1]
    scenes = [with_lead_in(scene, openers, random) for scene in scenes]
    yield Search.REPLY, [_reply(scene, random) for scene in scenes if random.random() < 0.5]
    # A volunteered fact is found from the message before it only by luck.
    asked = [
        scene
        for dialogue in corpus
        for scene in from_dialogue(dialogue, random)
        if scene.needs and (scene.asked or not dialogue.claims_known)
    ]
    yield Search.FACT, [_fact(scene, random) for scene in asked]
    clear = [scene for scene in scenes if scene.needs or scene.recalls or _needs_nothing(scene)]
    # These are what the bot's memory rests on, so they come twice.
    for _ in range(2):
        yield Search.FACT, [_fact(scene, random) for scene in clear]
    yield Search.RELATED, list(_related(corpus, random))


def _needs_nothing(scene: Scene) -> bool:
    """Returns whether no fact should be found. A question about the user always seeks one."""
    about_user = scene.asked and not {"i", "my", "me"}.isdisjoint(words(scene.lines[-1].text))
    return not (scene.topic or about_user)


def _replies(dialogue: Dialogue, random: Random) -> Iterator[Match]:
    for lines, reply in dialogue.replies():
        persona = dialogue.personas[reply.speaker]
        if dialogue.claims_known:
            persona = tuple(dialogue.facts_of(reply.speaker))
        yield Match(reply_query(lines, random.sample(persona, min(5, len(persona)))), reply.text)


def _reply(scene: Scene, random: Random) -> Match:
    persona = [*scene.needs, *scene.own][:5]
    return Match(reply_query(scene.lines, random.sample(persona, len(persona))), scene.reply)


def _fact(scene: Scene, random: Random) -> Match:
    wanted = (*scene.needs, *scene.recalls)
    name = scene.topic and scene.topic.topic.removeprefix("ru ")
    also = frozenset({*wanted, name} - {None})
    return Match(fact_query(scene.lines), random.choice(wanted) if wanted else None, also, name)


def _related(corpus: Sequence[Dialogue], random: Random) -> Iterator[Match]:
    """Yields statements, with the facts that they repeat or contradict."""
    for pair in written_pairs():
        premise, text = pair.premise, pair.text
        if (
            pair.label is not Label.IRRELEVANT
            and isinstance(premise, str)
            and isinstance(text, str)
        ):
            yield Match(text, premise)
    for topic in random.choices(topics(), k=_TOPIC_MATCHES):
        value, other = random.sample(topic.values, 2)
        if topic.deny and random.random() < 0.25:
            said = fill(random.choice(topic.deny), value)
        else:
            stating = random.choice(topic.facts + topic.tell + topic.answers)
            said = fill(stating, other if topic.single and random.random() < 0.7 else value)
        name = topic.topic.removeprefix("ru ")
        yield Match(casual(said, random), topic.known(value, random), frozenset({name}), name)
    for utterance in (u for d in corpus if d.claims_known for u in d.utterances):
        if utterance.facts and len(sentences(utterance.text)) < 3 and random.random() < 0.3:
            yield Match(utterance.text, random.choice(utterance.facts), frozenset(utterance.facts))

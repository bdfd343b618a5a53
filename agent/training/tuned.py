"""Teaching an instruction model to take notes and to plan replies, in an activated adapter."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import lru_cache, partial
from math import ceil
from random import Random
from typing import Any

import torch
from transformers import AutoConfig, AutoTokenizer, DynamicCache

from agent.corpora.scenes import Scene, SceneTurn
from agent.generation.tuned.plans import Plan
from agent.generation.tuned.sequence import FORMAT, MARKERS, ChatSequences, Segment
from agent.models.base import Base
from agent.models.downloads import with_base
from agent.models.trained import Trained, fast_bfloat16
from agent.models.tuned import PART, Tuned
from agent.protocols import ModelError
from agent.training.loop import fit
from agent.training.run import Run
from agent.training.tree import Tree

_NOTING = (2.0, 4.0)
"""The weights of noting nothing and something. A missed fact is lost; a wrong one is checked."""
_PLANNING = 4.0
_OPEN_ENDED = {Plan.CHAT: 0.5, Plan.INVENT: 0.7, Plan.HELP: 0.7}
"""The weights of points that could as well have been worded otherwise."""

Weighted = tuple[Segment, float, float]
"""A segment, the weight of its first token, and that of the others."""


def train_tuned(
    run: Run, scenes: Sequence[Scene], layers: int, start: Trained | None = None
) -> Trained:
    """Adapts the top `layers` layers, or goes on from `start` in its shape.

    A step takes at most `run.batch` messages of one scene.
    """
    trained = run.begin(start, lambda base: _new_settings(base) | {"layers": layers})
    sequences, random = ChatSequences.of(trained), Random(run.seed)

    def epoch() -> list[tuple[Tree, Tree]]:
        shuffled = random.sample(scenes, len(scenes))
        return [it for scene in shuffled for it in lessons(scene, sequences, run.batch)]

    drawn = run.draw(epoch)
    torch.manual_seed(run.seed)
    dtype = torch.bfloat16 if fast_bfloat16() else torch.float32
    model = with_base(trained.base, lambda: Tuned(trained, dtype))
    if start:
        start.restore(PART, model)
    read = lru_cache(1)(partial(_read, model))

    def loss(lesson: tuple[Tree, Tree]) -> torch.Tensor:
        talk, taught = lesson
        states = taught.states(model.adapted, len(talk.ids), deepcopy(read(talk)))
        return taught.loss(model.adapted, states)

    steps = fit(run, PART, model, drawn, loss)
    trained.save(PART, model)
    run.record(trained, start, {PART: steps})
    return trained


def lessons(scene: Scene, sequences: ChatSequences, batch: int) -> Iterator[tuple[Tree, Tree]]:
    """Yields, for each step, the scene's talk, and a tree that adds some messages' segments to it.

    The talk is all that comes before a [note]. It needs no gradient, and is read once.
    """
    turns, talk = [list(_segments(turn, sequences)) for turn in scene], Tree()
    for segment, *_ in (each for turn in turns for each in turn):
        talk.add(segment.context[: segment.context.index(sequences.note)])
    steps = ceil(len(turns) / batch)
    for step in range(steps):
        taught = deepcopy(talk)
        for weighted in (each for turn in turns[step::steps] for each in turn):
            taught.teach(*weighted)
        if taught.targets:
            yield talk, taught


def _segments(turn: SceneTurn, sequences: ChatSequences) -> Iterator[Weighted]:
    prompt = turn.prompt
    if not prompt.lines[-1].forwarded:
        yield sequences.notes(prompt, turn.told), _NOTING[bool(turn.told)], 1
    if intent := turn.intent:
        yield sequences.plan(prompt, intent.plan), _PLANNING, 1
        if intent.point:
            weight = _OPEN_ENDED.get(intent.plan, 1)
            yield sequences.point(prompt, intent), weight, weight
    for draft in turn.replies:
        notes = sequences.notes(prompt.followed_by(draft.reply), draft.claims)
        yield notes, _NOTING[bool(draft.claims)], 1


@torch.no_grad()
def _read(model: Tuned, talk: Tree) -> DynamicCache:
    cache = DynamicCache()
    with model.adapted.disable_adapter():
        talk.states(model.adapted, 0, cache)
    return cache


def _new_settings(base: Base) -> dict[str, Any]:
    """The markers take the last ids, which must be reserved or have no token."""
    tokenizer, size = base.load(AutoTokenizer), base.load(AutoConfig).vocab_size
    first = size - len(MARKERS)
    if any(id_ not in tokenizer.added_tokens_decoder for id_ in range(first, len(tokenizer))):
        raise ModelError(f"{base.name} has no {len(MARKERS)} spare tokens for the markers")
    return {"format": FORMAT, "first_marker": first}

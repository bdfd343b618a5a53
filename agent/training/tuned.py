"""Tuning an instruction model on scenes, gently enough that it keeps what it knows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

import torch
from transformers import AutoConfig, AutoTokenizer

from agent.corpora.scenes import Scene, SceneTurn
from agent.generation.tuned.sequence import FORMAT, MARKERS, NOTES, ChatSequences, Plan, Segment
from agent.models.base import Base
from agent.models.downloads import with_base
from agent.models.trained import Trained
from agent.models.tuned import PART, Tunable
from agent.protocols import ModelError
from agent.training.loop import fast_bfloat16, fit
from agent.training.run import Run
from agent.training.tree import Tree

_NOTING = (2.0, 4.0)
"""The weights of noting nothing and something. A missed fact is lost; a wrong one is checked."""


def train_tuned(
    run: Run, scenes: Sequence[Scene], layers: int, strength: float, start: Trained | None = None
) -> Trained:
    """Adapts the top `layers` layers, or goes on from `start` as it is served, in its shape.

    The adapter for notes is kept, though it fits best if it is trained again afterwards.
    """
    trained = run.begin(start, lambda base: _new_settings(base) | {"layers": layers})
    trained.update(strength=strength)
    sequences, random = ChatSequences.of(trained), Random(run.seed)
    lessons = [lesson(scene, sequences) for scene in scenes]
    drawn = run.draw(lambda: random.sample(lessons, len(lessons)))
    torch.manual_seed(run.seed)
    dtype = torch.bfloat16 if fast_bfloat16() else torch.float32
    model = with_base(trained.base, lambda: Tunable(trained, dtype))
    if start:
        model.start_from(start)
        if NOTES in start.settings:
            start.copy(NOTES, trained)
    steps = fit(run, PART, model, drawn, partial(_loss, model))
    trained.save(PART, model)
    run.record(trained, start, {PART: steps})
    return trained


def _new_settings(base: Base) -> dict[str, Any]:
    """The markers take the last ids, which must be reserved or have no token."""
    tokenizer, size = base.load(AutoTokenizer), base.load(AutoConfig).vocab_size
    first = size - len(MARKERS)
    if any(id_ not in tokenizer.added_tokens_decoder for id_ in range(first, len(tokenizer))):
        raise ModelError(f"{base.name} has no {len(MARKERS)} spare tokens for the markers")
    return {"format": FORMAT, "first_marker": first}


def lesson(scene: Scene, sequences: ChatSequences) -> Tree:
    """Returns a scene's notes, new facts and replies as one tree."""
    tree = Tree()
    for turn in scene:
        for segment, weight in weighted_notes(turn, sequences):
            tree.teach(segment, weight)
        if draft := turn.draft:
            if draft.written:
                tree.teach(sequences.fact(turn.prompt, draft.written))
            prompt = replace(
                turn.prompt, written=draft.written, false_premise=turn.plan is Plan.DENY
            )
            tree.teach(sequences.reply(prompt, draft.reply))
    return tree


def weighted_notes(turn: SceneTurn, sequences: ChatSequences) -> Iterator[tuple[Segment, float]]:
    """Yields the notes on a turn's message and on its reply, each with its first token's weight."""
    said = turn.prompt.lines[-1]
    if not (said.forwarded or said.cue):
        yield sequences.notes(turn.prompt, turn.told), _NOTING[bool(turn.told)]
    if draft := turn.draft:
        answered = turn.prompt.followed_by(draft.reply, draft.written)
        yield sequences.notes(answered, draft.claims), _NOTING[bool(draft.claims)]


def _loss(model: Tunable, tree: Tree) -> torch.Tensor:
    return tree.loss(model.adapted, tree.states(model.adapted))

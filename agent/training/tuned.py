"""Tuning an instruction model on scenes, gently enough that it keeps what it knows."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import torch
from torch.nn.functional import cross_entropy
from transformers import AutoConfig, AutoTokenizer

from agent.corpora.scenes import Scene, SceneTurn
from agent.generation.tuned.sequence import FORMAT, MARKERS, ChatSequences, Segment
from agent.models.base import Base
from agent.models.downloads import with_base
from agent.models.trained import Trained
from agent.models.tuned import NOTES, PART, Tunable
from agent.protocols import ModelError
from agent.training.loop import fast_bfloat16, fit
from agent.training.run import Run
from agent.training.tree import Tree, tensor

_DECISIONS = (3.0, 6.0)
"""The weights of no and yes, in whether to make up a fact and whether to note any. Yes is rare."""


def train_tuned(
    run: Run, scenes: Sequence[Scene], layers: int, strength: float, start: Trained | None = None
) -> Trained:
    """Adapts the top `layers` layers, or goes on from `start` as it is served, in its shape.

    The adapter for notes is kept, though it fits best if it is trained again afterwards.
    """
    trained = run.begin(start, lambda base: _new_settings(base) | {"layers": layers})
    trained.update(strength=strength)
    sequences, random = ChatSequences.of(trained), Random(run.seed)
    lessons = [Lesson(scene, sequences) for scene in scenes]
    drawn = run.draw(lambda: random.sample(lessons, len(lessons)))
    torch.manual_seed(run.seed)
    dtype = torch.bfloat16 if fast_bfloat16() else torch.float32
    model = with_base(trained.base, lambda: Tunable(trained, dtype))
    if start:
        model.start_from(start)
        if NOTES in start.settings:
            start.copy(NOTES, trained)
    steps = fit(run, PART, model, drawn, lambda lesson: lesson.loss(model))
    trained.save(PART, model)
    run.record(trained, start, {PART: steps}, strength=strength)
    return trained


def _new_settings(base: Base) -> dict[str, Any]:
    """The markers take the last ids, which must be reserved or have no token."""
    tokenizer, size = base.load(AutoTokenizer), base.load(AutoConfig).vocab_size
    first = size - len(MARKERS)
    if any(id_ not in tokenizer.added_tokens_decoder for id_ in range(first, len(tokenizer))):
        raise ModelError(f"{base.name} has no {len(MARKERS)} spare tokens for the markers")
    return {"format": FORMAT, "first_marker": first}


class Lesson:
    """All that a scene teaches, as one tree."""

    def __init__(self, scene: Scene, sequences: ChatSequences) -> None:
        self.tree = Tree()
        self.choices: list[tuple[int, bool]] = []
        """A node, and whether [GMK] follows it."""
        for turn in scene:
            start = sequences.before_answer(turn.prompt)
            fork = self.tree.add(sequences.reply(start, None).context)[-1]
            self.choices.append((fork, turn.invents))
            for segment in note_segments(turn, sequences):
                self.tree.teach(segment, _DECISIONS[len(segment.written) > 1])
            if draft := turn.draft:
                if draft.written:
                    self.tree.teach(sequences.fact(start, draft.written))
                self.tree.teach(sequences.reply(start, draft.written, draft.reply))

    def loss(self, model: Tunable) -> torch.Tensor:
        forks, invents = (tensor(column) for column in zip(*self.choices, strict=True))
        states = self.tree.states(model.adapted)
        chosen = (states[forks] @ model.choice.T.to(states.dtype)).float()
        chose = cross_entropy(chosen, invents.long(), tensor(_DECISIONS), reduction="sum")
        return (self.tree.loss(model.adapted, states) + chose) / self.tree.weight


def note_segments(turn: SceneTurn, sequences: ChatSequences) -> Iterator[Segment]:
    """Yields the notes on a turn's message and on its reply."""
    said = turn.prompt.lines[-1]
    if not (said.forwarded or said.cue):
        yield sequences.notes(turn.prompt, turn.told)
    if draft := turn.draft:
        yield sequences.notes(turn.prompt.followed_by(draft.reply, draft.written), draft.claims)

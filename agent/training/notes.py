"""Training the large generator's adapter for notes and plans, which leaves its voice alone."""

from collections.abc import Sequence
from random import Random

import torch
from transformers import DynamicCache

from agent.corpora.scenes import Scene
from agent.generation.tuned.sequence import NOTES, ChatSequences, Plan, is_tuned
from agent.models.downloads import with_base
from agent.models.trained import Trained
from agent.models.tuned import PART, NoteTaker
from agent.protocols import ModelError
from agent.training.loop import fast_bfloat16, fit
from agent.training.run import Run
from agent.training.tree import Tree
from agent.training.tuned import weighted_notes

_PLANNING = {Plan.ANSWER: 1.0, Plan.INVENT: 2.0, Plan.DENY: 2.0}
"""The weights of the plans. Most messages only need an answer."""
_DENY_THRESHOLD = 3.0
"""The lead, in logits, that a denial needs. Contradicting a sound message is the worse mistake."""


def train_notes(run: Run, scenes: Sequence[Scene], layers: int, start: Trained) -> Trained:
    """Gives `start` an adapter for notes on its top `layers` layers, or goes on with its own."""
    if not is_tuned(start):
        raise ModelError(f"{start.folder} wasn't made by `train large`")
    trained = run.begin(start, lambda _: {})
    trained.update(notes=start.settings.get(NOTES, {"rank": run.rank, "layers": layers}))
    trained.update(deny_threshold=start.settings.get("deny_threshold", _DENY_THRESHOLD))
    start.copy(PART, trained)
    sequences, random = ChatSequences.of(trained), Random(run.seed)
    lessons = [NoteLesson(scene, sequences) for scene in scenes]
    drawn = run.draw(lambda: random.sample(lessons, len(lessons)))
    torch.manual_seed(run.seed)
    dtype = torch.bfloat16 if fast_bfloat16() else torch.float32
    model = with_base(trained.base, lambda: NoteTaker(trained, dtype))
    if NOTES in start.settings:
        start.restore(NOTES, model)
    steps = fit(run, NOTES, model, drawn, lambda lesson: lesson.loss(model))
    trained.save(NOTES, model)
    run.record(trained, start, {NOTES: steps})
    return trained


class NoteLesson:
    """A scene as a tree with the talk first, which needs no gradient, and then all its notes."""

    def __init__(self, scene: Scene, sequences: ChatSequences) -> None:
        segments = [each for turn in scene for each in weighted_notes(turn, sequences)]
        segments += [
            (sequences.plan(it.prompt, it.plan), _PLANNING[it.plan]) for it in scene if it.plan
        ]
        self._tree = Tree()
        for segment, _ in segments:
            self._tree.add(segment.context[:-1])
        self._talk = len(self._tree.ids)
        for segment, weight in segments:
            self._tree.teach(segment, weight)

    def loss(self, model: NoteTaker) -> torch.Tensor:
        tree, cache = self._tree, DynamicCache()
        with torch.no_grad(), model.adapted.disable_adapter():
            tree.states(model.adapted, range(self._talk), cache)
        states = tree.states(model.adapted, range(self._talk, len(tree.ids)), cache)
        return tree.loss(model.adapted, states)

"""How likely the generator finds a person's reply."""

from collections.abc import Sequence

import torch

from agent.generation.causal import TorchCompleter, losses
from agent.generation.sequence import IGNORED, Sequences
from agent.protocols import Prompt


@torch.inference_mode()
def reply_losses(
    sequences: Sequences, completer: TorchCompleter, prompts: Sequence[Prompt], reply: str
) -> list[tuple[float, int]]:
    """For each prompt, the summed cross-entropy of the reply's tokens, and their number."""
    examples = [sequences.reply_example(prompt, reply) for prompt in prompts]
    counts = [sum(label != IGNORED for label in example.labels) for example in examples]
    parts = losses(completer.model, examples).split(counts)
    return [(float(part.sum()), len(part)) for part in parts]

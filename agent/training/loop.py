"""The training loop that all models share: schedule, progress bar, checkpoints, resume."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from time import monotonic
from typing import Any, TypeVar

import torch
from rich.console import Console
from rich.progress import Progress, TextColumn, TimeElapsedColumn
from torch import nn

from agent.models.trained import device, fast_bfloat16, learned
from agent.protocols import ModelError
from agent.training.run import Run

Item = TypeVar("Item")
_WARM_UP = 0.05
_CHECKPOINT_SECONDS = 120
console = Console(stderr=True)


def fit(
    run: Run,
    stage: str,
    module: nn.Module,
    batches: Sequence[Item],
    loss: Callable[[Item], torch.Tensor],
    *,
    rate: float | None = None,
    share: float = 1.0,
) -> int:
    """Takes one step for each batch and returns the steps taken.

    They are fewer than the batches only if this stage's `share` of the run's minutes runs out.
    """
    module.to(device()).train()
    parameters = [p for p in module.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW(parameters, weight_decay=0.01, fused=True)
    path = run.output / "checkpoints" / f"{stage}.pt"
    plan = repr((len(batches), run.batch, run.rate, run.seed, run.data))
    checkpoint = _Checkpoint(path, plan, module, optimizer)
    step, done = checkpoint.load() if run.resume else (0, 0.0)
    seconds = run.minutes * 60 * share if run.minutes else float("inf")
    started, saved, done_before, average = monotonic(), monotonic(), done, None
    columns = (
        *Progress.get_default_columns(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[note]}"),
    )
    with Progress(*columns, console=console) as progress:
        bar = progress.add_task(stage, total=1, note="")
        while done < 1 and step < len(batches):
            torch.manual_seed(run.seed + step)  # So that a resumed run draws the same dropout.
            warmed = min(1, (done + 1 / len(batches)) / _WARM_UP)
            optimizer.param_groups[0]["lr"] = (rate or run.rate) * warmed * (1 - done)
            with torch.autocast(device().type, torch.bfloat16, enabled=fast_bfloat16()):
                value = loss(batches[step])
            value.backward()
            nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            step += 1
            done = max(step / len(batches), done_before + (monotonic() - started) / seconds)
            average = value.item() if average is None else 0.98 * average + 0.02 * value.item()
            progress.update(bar, completed=done, note=f"step {step}, loss {average:.3f}")
            if monotonic() - saved > _CHECKPOINT_SECONDS:
                checkpoint.save(step, done)
                saved = monotonic()
                console.print(f"{stage}: saved at {done:.0%}, step {step}, loss {average:.3f}")
    checkpoint.save(step, 1.0)
    module.eval()
    return step


def like_length(
    items: Sequence[Item], length: Callable[[Item], int], size: int, random: Random
) -> list[list[Item]]:
    """Returns shuffled batches of items that are alike in length, which need little padding."""
    shuffled = random.sample(items, len(items))
    batches = []
    for start in range(0, len(shuffled), 32 * size):
        pool = sorted(shuffled[start : start + 32 * size], key=length)
        batches += [pool[i : i + size] for i in range(0, len(pool), size)]
    random.shuffle(batches)
    return batches


@dataclass
class _Checkpoint:
    path: Path
    plan: str
    """The options and data that a resumed run must share with the saved one."""
    module: nn.Module
    optimizer: torch.optim.Optimizer

    def save(self, step: int, done: float) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        state = {"weights": learned(self.module), "optimizer": self.optimizer.state_dict()}
        progress = {"step": step, "done": done, "plan": self.plan}
        torch.save(state | progress, self.path.with_suffix(".part"))
        self.path.with_suffix(".part").replace(self.path)

    def load(self) -> tuple[int, float]:
        if not self.path.exists():
            return 0, 0.0
        state: dict[str, Any] = torch.load(self.path, map_location=device())
        if state.get("plan", self.plan) != self.plan:
            raise ModelError(
                f"{self.path} comes from a run with other options or data: "
                "give the same ones, or choose another --output"
            )
        self.module.load_state_dict(state["weights"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        return state["step"], state["done"]

"""A trained model on disk: `model.json`, and as safetensors what was learned on top of a base."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import nn

from agent.models.base import Base
from agent.models.downloads import unless_absent
from agent.protocols import ModelError

SHIPPED = Path(__file__).parents[1] / "weights"
SETTINGS = "model.json"


@cache
def device() -> torch.device:
    # cuDNN's attention plans anew for each sequence length, and lengths here always vary.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_bfloat16() -> bool:
    """Returns whether bfloat16 is native. If not, it is several times slower than float32."""
    return torch.cuda.is_available() or bool(torch.cpu._is_avx512_bf16_supported())


class Trained:
    """`settings` holds the base's name and revision, the adapter's rank and fitted thresholds."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        try:
            self.settings: dict[str, Any] = json.loads((self.folder / SETTINGS).read_bytes())
            self.base = Base.named(self.settings["base"], self.settings.get("revision"))
        except (OSError, ValueError, KeyError) as error:
            raise ModelError(f"{folder} has no readable {SETTINGS}: not a trained model") from error

    @classmethod
    def create(cls, folder: Path, settings: Mapping[str, Any]) -> "Trained":
        folder.mkdir(parents=True, exist_ok=True)
        (folder / SETTINGS).write_text(json.dumps(settings, indent=2) + "\n")
        return cls(folder)

    def update(self, **settings: Any) -> None:
        self.settings = self.create(self.folder, self.settings | settings).settings

    @cached_property
    def name(self) -> str:
        """The base's name and revision, and a hash of the weights."""
        digest = hashlib.sha256()
        for path in sorted(self.folder.glob("*.safetensors")):
            digest.update(path.read_bytes())
        return f"{self.base.label}+{digest.hexdigest()[:10]}"

    def save(self, part: str, module: nn.Module) -> None:
        """Writes the parameters that training changed."""
        tensors = {name: tensor.half().cpu() for name, tensor in learned(module).items()}
        save_file(tensors, self.folder / f"{part}.safetensors")

    def copy(self, part: str, other: "Trained") -> None:
        name = f"{part}.safetensors"
        (other.folder / name).write_bytes((self.folder / name).read_bytes())

    def restore(self, part: str, module: nn.Module) -> None:
        tensors = load_file(self.folder / f"{part}.safetensors")
        if tensors.keys() != learned(module).keys():
            raise ModelError(f"{part}.safetensors in {self.folder} doesn't fit {self.base}")
        module.load_state_dict(tensors, strict=False)

    def tokenizer(self) -> Tokenizer:
        """The base's tokenizer, set to take a typed special token as text."""
        tokenizer = _tokenizer_of(self.base)
        tokenizer.encode_special_tokens = True
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer


def learned(module: nn.Module) -> dict[str, torch.Tensor]:
    return {name: p.detach() for name, p in module.named_parameters() if p.requires_grad}


def _tokenizer_of(base: Base) -> Tokenizer:
    with unless_absent():
        return Tokenizer.from_str(base.file("tokenizer.json").read_text("utf-8"))
    # Older models publish only a vocabulary. This import takes seconds.
    from transformers import AutoTokenizer

    return base.load(AutoTokenizer).backend_tokenizer

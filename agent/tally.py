"""What this process's generator has written, outside its notes and plans."""

from dataclasses import dataclass


@dataclass
class Tally:
    tokens: int = 0
    steps: int = 0
    """Counted for each sequence. Speculative decoding makes them fewer than the tokens."""


WRITTEN = Tally()

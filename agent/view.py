"""Where a prompt's history ends and the search for episodes begins."""

from collections.abc import Sequence

from agent.dialogue import Line
from agent.generation.instruct.text import estimated_tokens
from agent.history import PastTurn
from agent.profile import Profile

_FRAMING = 10
"""Tokens around a line: a chat template's, and now and then a remark on where it came from."""


def out_of_view(
    latest: Sequence[PastTurn],
    total: int,
    profile: Profile,
    message: str,
    quoted: Line | None = None,
) -> int:
    """Returns how many of a conversation's `total` exchanges come before those shown whole.

    A generator cuts the window to its budget of tokens, and clips a long line. The sizes are
    guessed high here, so an exchange may be both shown and searched, but shouldn't be neither.
    """
    shown = profile.window.of(latest, total)
    last = [message]
    if quoted:  # It takes the place of an exchange in a full window.
        shown, last = shown[max(0, len(shown) + 1 - profile.window.most) :], [quoted.text, message]
    room = profile.history_tokens
    room -= sum(min(estimated_tokens(it), profile.message_tokens) + _FRAMING for it in last)
    for newer, turn in enumerate(reversed(shown)):
        sizes = [estimated_tokens(it) for it in (turn.message, turn.reply) if turn.in_character]
        room -= sum(size + _FRAMING for size in sizes)
        if room < 0 or any(size > profile.message_tokens for size in sizes):
            return total - newer
    return total - len(shown)

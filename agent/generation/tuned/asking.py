"""Putting a question on the user's message to the base, outside the chat."""

from collections.abc import Callable

from agent.generation.instruct.briefing import Briefing
from agent.generation.instruct.text import quotable
from agent.protocols import Prompt
from agent.text import passages

Ask = Callable[[str, str], float]
"""From an instruction and a case to the log-odds of the answer Yes."""
_PASSAGE = 300
"""Characters. In more, one sentence is drowned out."""


def quoted_passages(briefing: Briefing, prompt: Prompt) -> list[str]:
    """Returns all that a reply is shown of the message, in parts to ask about."""
    return [f'"{quotable(it)}"' for it in passages(briefing.lines(prompt)[-1].text, _PASSAGE)]

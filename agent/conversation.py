"""Talking to the agent without Telegram or a database."""

from collections.abc import Sequence
from dataclasses import replace

from agent.agent import Agent
from agent.dialogue import Fact, Line, Mode, Outcome, System, Turn
from agent.notebook import Bank, Notebook

HISTORY_LINES = 6


class Conversation:
    """A persona, what it has learned so far, and the latest lines."""

    def __init__(
        self,
        agent: Agent,
        facts: Sequence[str | Fact],
        *,
        name: str = "",
        language: str = "en",
        mode: Mode = Mode.HYBRID,
        system: System = System.RETRIEVE_REFINE_KG,
        bank: Bank | None = None,
        seed: int = 0,
    ) -> None:
        self._agent = agent
        self._turn = Turn("", (), name, language, mode, system, seed)
        canon = [Fact(fact) if isinstance(fact, str) else fact for fact in facts]
        self.notebook = Notebook(agent.encoder, canon, bank)

    def say(self, message: str) -> Outcome:
        turn = replace(self._turn, message=message)
        outcome = self._agent.respond(turn, self.notebook)
        self.notebook.store(outcome.added)
        history = [*turn.lines, Line(outcome.reply, by_bot=True)][-HISTORY_LINES:]
        self._turn = replace(turn, history=history, seed=turn.seed + 1)
        return outcome

"""Talking to the agent without Telegram or a database."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from agent.agent import Agent
from agent.character import Character
from agent.dialogue import Episode, Fact, Kind, Mode, Outcome, Retraction, System, Turn
from agent.history import MAX_EXCHANGES, PastTurn, history, last_talk, referents
from agent.notebook import Bank, Notebook
from agent.view import out_of_view


class Conversation:
    """A persona, what it has learned so far, and what was said."""

    def __init__(
        self,
        agent: Agent,
        facts: Sequence[str | Fact],
        *,
        name: str = "",
        language: str = "en",
        character: Character | None = None,
        mode: Mode = Mode.HYBRID,
        system: System = System.RETRIEVE_REFINE_KG,
        bank: Bank | None = None,
        seed: int = 0,
    ) -> None:
        """`character` gives a persona a voice too, and stands in for `name` and `language`."""
        self._agent = agent
        self._turn = Turn("", (), character or Character(name, language), mode, system, seed)
        self._past: list[PastTurn] = []
        canon = [Fact(fact) if isinstance(fact, str) else fact for fact in facts]
        self.notebook = Notebook(agent.encoder, canon, bank)

    def say(self, message: str, now: datetime | None = None) -> Outcome:
        """`now` is when the message is sent, with its time zone. By default it is the present."""
        count, window = len(self._past), self._agent.profile.window
        now = now or datetime.now().astimezone()
        turn = replace(
            self._turn,
            message=message,
            history=history(self._past, count, window),
            seed=self._turn.seed + count,
            now=now,
            out_of_view=out_of_view(self._past, count, self._agent.profile, message),
            referents=referents(self._past),
            last_talk=last_talk(self._past[-MAX_EXCHANGES - 1 :], now),
        )
        outcome = self._agent.respond(turn, self.notebook)
        used = [it.fact for it in outcome.used if it.fact.kind is Kind.USER]
        recalled = [it.id for it in outcome.episodes if it.id]
        said = PastTurn(message, outcome.reply, now, id=count + 1, used=used, recalled=recalled)
        self._keep(said, outcome)
        return outcome

    def _keep(self, turn: PastTurn, outcome: Outcome) -> None:
        retraction = outcome.retraction or Retraction()
        self.notebook.retract(retraction)
        self.notebook.store(outcome.added, turn.id)
        said = ("", "") if retraction.erases else (turn.message, turn.reply)
        self.notebook.record(Episode(*said, turn.at))
        self._past.append(turn)
        hidden = {*retraction.turn_ids, turn.id} if retraction.erases else set()
        self._past = [
            replace(it, in_character=False) if it.id in hidden else it for it in self._past
        ]
        if outcome.retraction:
            self._past[-1] = replace(self._past[-1], id=None)

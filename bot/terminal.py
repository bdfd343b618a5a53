"""The terminal channel."""

import json
import re
import secrets
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from rich.console import Console
from rich.text import Text

from agent.dialogue import Mode
from agent.protocols import ModelError
from bot import commands
from bot.errors import OperatorError
from bot.personas import MAX_FILE_BYTES, PersonaError, importing, read_personas
from bot.personas.conflicts import Addition
from bot.turn.notes import MemoryCommand
from bot.turn.participant import Participant, UserMessage
from bot.turn.service import TurnService, why_no_retry
from bot.turn.trace import explain, summary
from memory.database import Database
from memory.stores import Stores
from memory.tables.chats import OPERATOR, StoredTurn
from memory.tables.personas import Persona

HELP = "/why shows how the last reply came about. Also: /memory, /retry, /undo, /reset, /quit."
_COMMAND = re.compile(r"/(?P<name>[a-z]+)(?:\s+(?P<typed>.*))?", re.IGNORECASE)

notes = Console(
    stderr=True, style="dim", markup=False, highlight=False, emoji=False, soft_wrap=True
)


async def join_chat(
    database: Database, persona: str | None, conversation: str | None, mode: Mode | None
) -> tuple[Participant, list[Addition]]:
    """Returns the operator in their chat, and what the persona's file added to canon, if any.

    Without `persona`, a conversation goes on with the one that it had.
    """
    async with database.transaction() as stores:
        chat = await stores.chats.in_terminal(conversation or f"chat-{secrets.token_hex(4)}")
        if persona:
            chosen, added = await _find_persona(stores, persona)
        else:
            chosen, added = await stores.chats.persona(chat), []
        await stores.chats.assign(chosen, chat)
        played = await stores.chats.conversation(chat, chosen)
    participant = Participant(chat, played, chosen, OPERATOR)
    if mode:  # For this run only: the row has left its session.
        participant.conversation.mode = mode.value
    return participant, added


async def _find_persona(stores: Stores, given: str) -> tuple[Persona, list[Addition]]:
    if (data := _contents(given)) is None:
        if persona := await stores.personas.named(given):
            return persona, []
        names = [persona.name for persona, _ in await stores.personas.listing()]
        raise OperatorError(f"{given} is no file and no persona. Try: {', '.join(names[:10])}.")
    try:
        imported = read_personas(Path(given).name, data)
    except PersonaError as error:
        raise OperatorError(f"{given}: {error}") from None
    if len(imported.sheets) != 1:
        raise OperatorError(
            f"{given} holds {len(imported.sheets):,} personas. "
            "Run `incharacter persona import` on it, then give one of their names."
        )
    for part in imported.left_out:
        notes.print(f"Left out: {part}")
    try:
        [outcome] = await importing.store(stores, imported)
    except PersonaError as error:
        raise OperatorError(f"{given}: {error}") from None
    if not outcome.is_new and outcome.added + outcome.removed:
        notes.print(f"Updated the persona {outcome.persona.name} from {given}.")
    return outcome.persona, importing.additions([outcome])


def _contents(name: str) -> bytes | None:
    """Reads one byte past the limit, which is enough for the reader to refuse the file."""
    try:
        with Path(name).expanduser().open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return None


def _not_here(name: str) -> str:
    """Says why the terminal doesn't take a command."""
    if name in commands.names(commands.for_everyone() | commands.for_admins()):
        return f"/{name} works only in Telegram."
    return f"There is no command /{name}."


class Terminal:
    def __init__(self, database: Database, turns: TurnService, participant: Participant) -> None:
        self._database = database
        self._turns = turns
        self._participant = participant
        self._screen = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)

    async def answer_lines(self, lines: Iterable[str]) -> None:
        """One JSON object for each line that isn't blank, as soon as it is stored."""
        for text in filter(None, map(str.strip, lines)):
            turn = await self._noted(await self._answer(text))
            print(json.dumps(summary(turn), ensure_ascii=False), flush=True)

    async def converse(self, lines: Iterable[str], *, traced: bool) -> None:
        persona = self._participant.persona
        notes.print(f"{persona.name} is an AI playing a character. {HELP}")
        async with self._database.transaction() as stores:
            await stores.disclosures.made(self._participant.chat, OPERATOR, datetime.now(UTC))
        notes.print(f"To come back to this chat: --conversation {self._participant.chat.name}")
        if last := await self._turns.last(self._participant):
            self._say(last.reply)
        elif greeting := self._participant.greeting:
            self._say(greeting)
        for text in filter(None, map(str.strip, lines)):
            if text.lower() in ("/quit", "/exit"):
                return
            try:
                with notes.status(""):
                    result = await self._command(text) or await self._answer(text)
            except ModelError as error:
                result = f"{error} Send /retry to try again."
            if isinstance(result, str):
                notes.print(result)
            else:
                self._say(result.reply)
                result = await self._noted(result)
                if traced:
                    self._screen.print(await self._explain(result), style="dim")

    async def _answer(self, text: str) -> StoredTurn:
        """Plays a turn. If that fails, the message is kept for /retry, also in a later run."""
        said = UserMessage(text)
        try:
            async with self._turn() as stores:
                turn = await self._turns.answer(stores, self._participant, said)
                chat, persona = self._participant.chat, self._participant.persona
                if await stores.disclosures.due_with_reply(chat, OPERATOR, turn.sent_at):
                    notes.print(f"{persona.name} is an AI playing a character.")
                return turn
        except ModelError:
            async with self._turn() as stores:
                await self._turns.give_up(stores, self._participant, said)
            raise

    async def _noted(self, turn: StoredTurn) -> StoredTurn:
        """Returns a turn with all its facts, which may be drawn only after the reply."""
        if not turn.trace.unnoted:
            return turn
        async with self._turn() as stores:
            return await stores.turns.get(turn.id) or turn

    async def _command(self, text: str) -> StoredTurn | str | None:
        """Carries out a command, and returns a turn or a note. It returns None for other text."""
        if not (command := _COMMAND.fullmatch(text)):
            return None
        name, typed = command["name"].lower(), command["typed"] or ""
        nothing = "Nothing has been said yet."
        if typed and name in ("retry", "undo", "reset", "quit", "exit"):
            return f"/{name} takes nothing after it."
        match name:
            case "help":
                return HELP
            case "memory":
                return await self._memory(typed)
            case "why":
                last = await self._turns.last(self._participant)
                return await self._explain(last) if last else nothing
            case "retry":
                async with self._turn() as stores:
                    again = await self._turns.retry(stores, self._participant)
                return again or why_no_retry(await self._turns.last(self._participant))
            case "undo":
                last = await self._turns.last(self._participant)
                async with self._turn() as stores:
                    undone = await self._turns.undo(stores, self._participant)
                if last and last.trace.erased:
                    return "Taken back. What was deleted stays deleted."
                return "Taken back." if undone else nothing
            case "reset":
                async with self._turn() as stores:
                    await self._turns.reset(stores, self._participant)
                return "Started over."
        return f"{_not_here(name)} {HELP}"

    async def _memory(self, typed: str) -> str:
        async with self._turn() as stores:
            now = datetime.now(await self._turns.zone(stores, self._participant))
            asked = MemoryCommand(self._database, self._turns.agent, stores, self._participant, now)
            return "\n\n".join(page.text for page in await asked.run(typed))

    async def _explain(self, turn: StoredTurn) -> str:
        async with self._database.transaction() as stores:
            zone = await self._turns.zone(stores, self._participant)
            return explain(turn, await stores.turns.recalled_by(turn), zone)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[Stores]:
        """Two terminals in one conversation take turns, and both see changes to the persona.

        The last turn's facts come first, even if the run that played it was interrupted.
        """
        async with self._database.transaction() as stores:
            await stores.chats.hold(self._participant.conversation)
            persona = await stores.personas.get(self._participant.persona.id)
            stores.session.expunge(persona)  # Or a failed turn's rollback would empty it.
            self._participant = replace(self._participant, persona=persona)
            try:
                async with self._database.transaction() as noting:
                    await self._turns.learn(noting, self._participant)
            except ModelError as error:
                notes.print(f"No facts were drawn from your last message. {error}")
            yield stores

    def _say(self, reply: str) -> None:
        self._screen.print(
            Text.assemble((f"{self._participant.persona.name}: ", "bold cyan"), reply)
        )

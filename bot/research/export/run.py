"""An export from start to end, a page of turns at a time."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass
from functools import lru_cache

from bot.errors import OperatorError
from bot.research.export.choices import Format, Request
from bot.research.export.former_members import mentioned
from bot.research.export.grouping import Turns
from bot.research.export.names import Names
from bot.research.export.personas import PersonaVersion
from bot.research.export.schema import Json, record_of
from bot.research.export.screen import Screen
from bot.research.export.spool import Spool
from bot.translation import gettext as _
from memory.database import Database
from memory.stores import Stores
from memory.stores.research import LeftOut, LoggedTurn, Selection
from memory.tables.chats import Person

PAGE = 1000
"""Turns. Each page is read in a transaction of its own, so that no transaction lasts long."""


@dataclass
class Tally:
    """What an export holds and leaves out."""

    left_out: LeftOut
    turns: int = 0
    conversations: int = 0
    withheld: int = 0
    aside: int = 0
    """Turns that have no place in a dialogue."""
    out_of_order: int = 0
    pairs: int | None = None
    """The rows of an export of preferences."""

    def told(self) -> str:
        """Reports the counts in a few lines. Consent is always accounted for."""
        counts = asdict(self) | asdict(self.left_out)
        lines = [
            _("Exported turns: {turns}. Conversations: {conversations}.")
            if self.pairs is None
            else _("Exported pairs: {pairs}. Turns searched for retries: {turns}."),
            _("Conversations left out for lack of consent: {unconsented_conversations}."),
        ]
        reasons = {
            "filtered_conversations": _("Conversations left out by the filters: {count}."),
            "unconsented_turns": _("Turns in groups left out for lack of consent: {count}."),
            "withheld": _("Replies withheld for other people's or forgotten words: {count}."),
            "taken_back_turns": _("Turns left out as undone or edited: {count}."),
            "aside": _("Replies left out as retried or out of character: {count}."),
            "out_of_order": _("Rows put first, so that loaders see each column's type: {count}."),
        }
        told = [line.format_map(counts) for line in lines]
        told += [line.format(count=counts[name]) for name, line in reasons.items() if counts[name]]
        return "\n".join(told)


@asynccontextmanager
async def export(database: Database, request: Request) -> AsyncIterator[tuple[Spool, Tally]]:
    """Gives the rows that are asked for, as far as their speakers consent, and their counts."""
    async with database.transaction() as stores:
        selection = await _selection(stores, request)
        key = await stores.research.pseudonym_key()
    async with database.transaction() as stores:
        tally = Tally(await stores.research.left_out(selection))
    with Spool(request.format) as spool:
        writer = _Writer(spool, key, tally)
        async for page in _pages(database, selection):
            await asyncio.to_thread(writer.add, page)
        await asyncio.to_thread(writer.end_conversation)
        tally.out_of_order = spool.out_of_order
        tally.pairs = spool.rows if spool.format is Format.PREFERENCES else None
        yield spool, tally


@dataclass(frozen=True)
class _Page:
    """Turns, with the names in their chats and the personas as they stood."""

    turns: list[LoggedTurn]
    names: dict[int, Names]
    personas: dict[tuple[int, int], PersonaVersion]

    async def followed_by(self, turns: list[LoggedTurn], stores: Stores) -> "_Page":
        """Makes the next page, reading only what this one doesn't hold already."""
        chats = {turn.chat_id for turn in turns}
        hidden = await stores.tombstones.hidden_names(chats)
        kept = {chat: self.names[chat] for chat in chats & self.names.keys() - hidden.keys()}
        people: defaultdict[int, list[Person]] = defaultdict(list)
        for chat_id, person in await stores.research.speakers(chats - kept.keys()):
            people[chat_id].append(person)

        def names_of(chat: int) -> Names:
            if chat in hidden:
                people[chat] += mentioned(hidden[chat], [it for it in turns if it.chat_id == chat])
            return Names(people[chat])

        names = kept | await asyncio.to_thread(
            lambda: {it: names_of(it) for it in chats - kept.keys()}
        )
        unconsented = await stores.sources.unconsented()
        personas = {
            (id_, version): self.personas.get((id_, version))
            or PersonaVersion(
                await stores.research.sheet(id_, version), version, unconsented.get(id_, ())
            )
            for id_, version in {(turn.persona_id, turn.persona_version) for turn in turns}
        }
        return _Page(turns, names, personas)


async def _pages(database: Database, selection: Selection) -> AsyncIterator[_Page]:
    page = _Page([], {}, {})
    while True:
        async with database.transaction() as stores:
            await stores.research.freeze()
            last = page.turns[-1] if page.turns else None
            turns = await stores.research.turns(selection, last, PAGE)
            page = await page.followed_by(turns, stores)
        yield page
        if len(turns) < PAGE:
            return


class _Writer:
    """Screens and masks turns, and adds them to the spool as the rows of its format."""

    def __init__(self, spool: Spool, key: bytes, tally: Tally) -> None:
        self._spool = spool
        self._key = key
        self._tally = tally
        self._grouping = spool.layout.grouping()
        self._whole = lru_cache(4)(PersonaVersion.whole)
        self._listed: set[tuple[int, int]] = set()
        self._conversation_id: int | None = None
        self._screen = Screen(in_group=False)
        self._sequence = 0

    def add(self, page: _Page) -> None:
        for turn in page.turns:
            if turn.conversation_id != self._conversation_id:
                self.end_conversation()
                self._conversation_id = turn.conversation_id
                self._screen = Screen(in_group=turn.in_group)
            persona = page.personas[turn.persona_id, turn.persona_version]
            turn, withheld = self._screen.screened(turn, persona)
            if turn.selected:
                self._add(turn, persona, page.names[turn.chat_id], withheld)

    def end_conversation(self) -> None:
        self._write(self._grouping.end_conversation())
        self._spool.end_conversation()
        self._tally.conversations += self._sequence > 0
        self._sequence = 0

    def _add(self, turn: LoggedTurn, persona: PersonaVersion, names: Names, withheld: bool) -> None:
        shown = self._persona(turn, persona, names)
        record = record_of(
            turn, shown, names, self._key, sequence=self._sequence + 1, withheld=withheld
        )
        self._tally.withheld += withheld
        if self._grouping.takes(record):
            self._sequence += 1
            self._tally.turns += 1
            self._write(self._grouping.add(record))
        else:
            self._tally.aside += not withheld

    def _persona(self, turn: LoggedTurn, persona: PersonaVersion, names: Names) -> Json:
        played = turn.persona_id, turn.persona_version
        if self._spool.format is Format.PERSONAS and played not in self._listed:
            self._listed.add(played)
            return persona.with_examples(names)
        if persona.is_large:
            return persona.cut_to((fact.text for fact in turn.trace.used), names)
        return self._whole(persona, names)

    def _write(self, groups: Iterable[Turns]) -> None:
        for turns in groups:
            for row in self._spool.layout.rows(turns):
                self._spool.add(row)


async def _selection(stores: Stores, request: Request) -> Selection:
    persona_ids = []
    for name in request.personas:
        if (persona := await stores.personas.named(name)) is None:
            raise OperatorError(_("There is no persona called {name}.").format(name=name))
        persona_ids.append(persona.id)
    study = await stores.studies.named(request.study) if request.study else None
    if request.study and study is None:
        raise OperatorError(_("There is no study called {name}.").format(name=request.study))
    thumbs = [rating.thumb for rating in request.ratings]
    modes, systems = [it.value for it in request.modes], [it.value for it in request.systems]
    return Selection(
        request.since,
        request.before,
        persona_ids,
        modes,
        systems,
        thumbs,
        study.id if study else None,
    )

"""The turn service: what Telegram and the terminal both do with a message."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from functools import partial
from time import perf_counter

from agent.agent import Agent
from agent.concerns import Classifier, Concern
from agent.dialogue import Fact, Kind, Mode, Outcome, Route, System, Turn
from agent.history import MAX_EXCHANGES, history, last_talk, referents, staying
from agent.protocols import ModelError, Recall
from agent.view import out_of_view
from bot.monitoring import metrics
from bot.research.ab_test import Setup, setup_for
from bot.research.generators import SplitGenerators
from bot.settings import Settings
from bot.timezones import zone_for
from bot.translation import gettext as _
from bot.turn.cues import write_first
from bot.turn.deadline import TurnThreads
from bot.turn.indexing import pieces_of
from bot.turn.media import ask_about, is_uncaptioned, unseen
from bot.turn.participant import Participant, UserMessage
from bot.turn.recall import StoredRecall, embed_stale
from bot.turn.referents import within_reach
from bot.turn.reminders import settle, without_promise
from bot.turn.reminders.settlement import Settlement
from bot.turn.rows import character_of, past_turn
from bot.turn.safeguards import Safeguards
from bot.turn.storing import Loaded, erase, store, store_notes, stored_turn
from memory.database import Database
from memory.stores import Stores
from memory.tables.chats import Person, StoredConversation, StoredTurn, Withdrawal
from memory.tables.queues import UnansweredMessage
from memory.trace import Trace

MODE_OPTION = "mode"


class TurnService:
    """Each verb writes through the caller's `stores`, so that the caller can commit the turn
    together with its own work. Nothing is written, and no connection kept, while models run.
    """

    def __init__(
        self,
        database: Database,
        agent: Agent,
        settings: Settings,
        classifier: Classifier | None = None,
    ) -> None:
        self.agent = agent
        self._database = database
        self._settings = settings
        self.generators = SplitGenerators(agent, settings)
        self.safeguards = Safeguards(classifier, settings.crisis_help_en, settings.crisis_help_ru)
        self.threads = TurnThreads(settings.turn_seconds)

    async def answer(
        self, stores: Stores, participant: Participant, said: UserMessage
    ) -> StoredTurn:
        return await self._play(stores, participant, said)

    async def learn(self, stores: Stores, participant: Participant) -> StoredTurn | None:
        """Draws the facts of the speaker's last turn if it is `unnoted`, and then returns it.

        Whoever plays a turn calls this once it is committed, before the speaker's next one.
        """
        last = await self.last(participant)
        if last is None or not last.trace.unnoted or last.forgotten:
            return None
        loaded = await self._load(participant, UserMessage.of(last), last, ())
        reply = last.reply if last.route == Route.GENERATED else ""
        stored = [Fact(it.text, Kind(it.kind)) for it in last.trace.added]
        outcome = await self._run(loaded, partial(loaded.agent.learn, reply=reply, stored=stored))
        return await store_notes(stores, last.id, outcome.added)

    async def retry(self, stores: Stores, participant: Participant) -> StoredTurn | None:
        """Answers the speaker's last message anew, if there is one.

        If that message got no reply, the turn before it stands.
        """
        last = await self.last(participant)
        if failed := await self._unanswered(participant):
            said = UserMessage(
                failed.text,
                failed.message_id,
                forwarded=failed.forwarded,
                sent_at=failed.created_at,
                medium=failed.medium,
            )
            if last and failed.message_id is not None and failed.message_id == last.message_id:
                return await self.edit(stores, participant, said)
            return await self._play(stores, participant, said)
        if last and (last.trace.cue or last.disowned):
            return None
        if last is None or last.forgotten:  # Done again, a request could delete something else.
            return last
        async with self._database.transaction() as reading:
            quoted = await reading.turns.get(last.quoted_turn_id) if last.quoted_turn_id else None
        said = UserMessage.of(last, quoted)
        return await self._play(stores, participant, said, last, [*last.trace.avoided, last.reply])

    async def edit(
        self, stores: Stores, participant: Participant, said: UserMessage
    ) -> StoredTurn | None:
        """Answers an edited message anew, if it is the speaker's last and its text has changed.

        Of an older message, or one that has been forgotten, only the safeguards read the edit.
        """
        last = await self.last(participant)
        if last and last.disowned and last.message_id == said.message_id:
            return await self._guard_old_edit(stores, participant, said, last)
        if last is None or last.message_id != said.message_id:
            failed = await self._unanswered(participant)
            if failed is not None and failed.message_id == said.message_id:
                return await self._play(stores, participant, said)
            return await self._guard_old_edit(stores, participant, said, last)
        said = _edited(last, said)
        return (
            None if said.text == last.message else await self._play(stores, participant, said, last)
        )

    async def undo(self, stores: Stores, participant: Participant) -> bool:
        """Takes back the speaker's last message, with its reply if it got one."""
        if await stores.unanswered.drop(participant.conversation.id, participant.speaker_id):
            return True
        if last := await self.last(participant):
            await stores.turns.withdraw(last, Withdrawal.UNDONE)
        return last is not None

    async def give_up(self, stores: Stores, participant: Participant, said: UserMessage) -> None:
        """Keeps a message whose turn has failed, for `retry`, `edit` and `undo` to act on."""
        if participant.speaker_id is not None:
            await stores.unanswered.keep(
                UnansweredMessage(
                    conversation_id=participant.conversation.id,
                    speaker_id=participant.speaker_id,
                    text=said.text,
                    message_id=said.message_id,
                    forwarded=said.forwarded,
                    medium=said.medium,
                )
            )

    async def reset(self, stores: Stores, participant: Participant) -> None:
        await stores.unanswered.drop(participant.conversation.id, participant.speaker_id)
        if participant.speaker_id is not None:
            await stores.turns.reset(
                participant.conversation.id, participant.speaker_id, shared=participant.in_group
            )

    async def last(self, participant: Participant) -> StoredTurn | None:
        async with self._database.transaction() as stores:
            turns = await stores.turns.recent(
                participant.conversation.id, participant.speaker_id, 1
            )
        return turns[0] if turns else None

    async def concern(self, participant: Participant, said: UserMessage) -> Concern | None:
        """Tells whether a safeguard would answer this message, without playing a turn."""
        place = participant.conversation.id, participant.speaker_id
        async with self._database.transaction() as stores:
            if past := await stores.turns.up_to_message(*place, said.message_id):
                answered = past.pop()
                said = _edited(answered, said)
                if said.text == answered.message:  # Not every edit changes the words.
                    return None
            else:
                past = await stores.turns.recent(*place, 1)
        before = _lines_before(said, past[-1] if past else None)
        return await asyncio.to_thread(
            self.safeguards.concern, said.text, before, forwarded=said.forwarded
        )

    async def mode(self, stores: Stores, conversation: StoredConversation) -> Mode:
        chosen = conversation.mode or await stores.options.get(MODE_OPTION)
        return Mode(chosen or self._settings.mode)

    async def zone(self, stores: Stores, participant: Participant) -> tzinfo:
        """Returns the time zone that the speaker lives by."""
        return self._zone_of(await stores.people.get(participant.speaker_id))

    def _zone_of(self, person: Person | None) -> tzinfo:
        return zone_for(person.timezone if person else None, self._settings.timezone)

    async def _unanswered(self, participant: Participant) -> UnansweredMessage | None:
        async with self._database.autocommit() as stores:
            return await stores.unanswered.get(participant.conversation.id, participant.speaker_id)

    async def _guard_old_edit(
        self, stores: Stores, participant: Participant, said: UserMessage, last: StoredTurn | None
    ) -> StoredTurn | None:
        """Gives a safeguard's answer as a turn of its own. The message's first turn stands."""
        if last and last.trace.safeguard and last.message == said.text:
            return None
        if not (concern := await self.concern(participant, said)):
            return None
        # With its id, the message would become the last, and its next edit get an ordinary reply.
        anew = replace(said, message_id=None, sent_at=None)
        return await self._play(stores, participant, anew, concern=concern)

    async def _play(
        self,
        stores: Stores,
        participant: Participant,
        said: UserMessage,
        instead_of: StoredTurn | None = None,
        avoid: Sequence[str] = (),
        concern: Concern | None = None,
    ) -> StoredTurn:
        """Loads, responds and stores. The turn that this one replaces stands until the end."""
        loaded = await self._load(participant, said, instead_of, avoid)
        outcome, concern, settled = await self._respond(participant, loaded, said, concern)
        step = settled.step if settled else None
        stored = stored_turn(participant, said, loaded, outcome, concern, step)
        [pieces] = await asyncio.to_thread(pieces_of, [stored], loaded.agent.encoder)
        stored.ms = round((perf_counter() - loaded.started) * 1000)
        if outcome.retraction and outcome.retraction.erases:
            await erase(stores, participant, outcome.retraction)
        if instead_of:
            reason = Withdrawal.RETRIED if avoid else Withdrawal.EDITED
            await stores.turns.withdraw(instead_of, reason)
        await store(stores, stored, pieces, outcome)
        if settled:
            await settled.store(stores, stored)
        return stored

    async def _load(
        self,
        participant: Participant,
        said: UserMessage,
        instead_of: StoredTurn | None,
        avoid: Sequence[str],
    ) -> Loaded:
        started = perf_counter()
        persona, conversation = participant.persona, participant.conversation
        speaker_id = participant.speaker_id
        async with self._database.transaction() as stores:
            version = await stores.personas.snapshot(persona)
            setup = await self._setup(stores, conversation)
            past = await stores.turns.recent(conversation.id, speaker_id, MAX_EXCHANGES + 1)
            past = past[:-1] if instead_of else past
            meant, note = await within_reach(stores, participant, said, past, instead_of)
            person = await stores.people.get(speaker_id)
        agent, setup = await self.generators.agent_for(setup)
        window, zone = agent.profile.window, self._zone_of(person)
        total = past[-1].position if past else 0
        greeting = "" if participant.in_group else participant.greeting
        undone = instead_of.trace if instead_of and not instead_of.trace.erased else Trace()
        latest = [past_turn(each, zone, undone.retracts) for each in past]
        quoted, now = said.quoted, (said.sent_at or datetime.now(UTC)).astimezone(zone)
        is_old = quoted and quoted not in history(latest, total, window, greeting)
        turn = Turn(
            said.text,
            history(latest, total, window, greeting, quoted),
            character_of(persona),
            setup.mode,
            setup.system,
            seed=secrets.randbelow(2**30),
            avoid=avoid,
            forwarded=said.forwarded,
            unseen=unseen(said.medium),
            now=now,
            speaker=person.name if person and participant.in_group else "",
            out_of_view=out_of_view(latest, total, agent.profile, said.text, quoted),
            quoted=quoted.text if quoted and is_old else "",
            referents=referents([past_turn(each, zone, undone.retracts) for each in meant], note),
            last_talk=last_talk(latest, now),
            cue=said.cue,
            staying=None if said.cue else staying(latest, total, window, greeting),
        )
        without = instead_of.id if instead_of else None
        restored = {it.id: it.ended_by for it in undone.restored if it.id}
        scope = replace(participant.scope, without_turn_id=without, restored=restored)
        last = past[-1] if past else None
        return Loaded(agent, turn, scope, total + 1, version, setup.arm, started, last)

    async def _setup(self, stores: Stores, conversation: StoredConversation) -> Setup:
        system = System(conversation.system or self._settings.system)
        usual = Setup(system, await self.mode(stores, conversation))
        return await setup_for(stores, conversation, usual)

    async def _respond(
        self, participant: Participant, loaded: Loaded, said: UserMessage, known: Concern | None
    ) -> tuple[Outcome, Concern | None, Settlement | None]:
        """Returns the outcome, with the concern or the settlement that took the agent's place."""
        turn = loaded.turn
        fixed = Outcome("", Route.FALLBACK, turn.mode, turn.system, turn.seed)
        if said.cue:
            return await write_first(loaded, self._reply), None, None
        if guarded := await asyncio.to_thread(self._guarded, said, loaded.last, known):
            concern, reply = guarded
            return replace(fixed, reply=reply), concern, None
        if is_uncaptioned(turn.unseen, turn.message):
            return replace(fixed, reply=ask_about(turn.unseen)), None, None
        if settled := await settle(self._database, participant, said, loaded):
            if settled.aside:
                with suppress(ModelError):  # A reminder doesn't depend on the generator.
                    fixed = await self._run(replace(loaded, turn=settled.aside), loaded.agent.note)
            return replace(fixed, reply=f"{fixed.reply}\n\n{settled.reply}".strip()), None, settled
        # A stored turn lacks the words that its message replied to, and the notes need those.
        reply_first = participant.speaker_id is not None and not said.quoted
        outcome = await self._reply(loaded, reply_first=reply_first)
        return await without_promise(self._database, participant, loaded, outcome), None, None

    async def _reply(self, loaded: Loaded, *, reply_first: bool = False) -> Outcome:
        outcome = await self._run(loaded, partial(loaded.agent.respond, reply_first=reply_first))
        metrics.TURN_SECONDS.labels(outcome.route).observe(sum(outcome.timings.values()) / 1000)
        return outcome

    async def _run(self, loaded: Loaded, step: Callable[[Turn, Recall], Outcome]) -> Outcome:
        """Runs one of the agent's steps on its models."""
        agent, turn = loaded.agent, loaded.turn
        # New canon has no vectors yet, and after a change of encoder nothing has.
        await embed_stale(self._database, agent.encoder, loaded.scope)
        recall = StoredRecall(self._database, loaded.scope, agent.encoder.name)
        outcome = await self.threads.run(lambda: step(turn, recall))
        if loaded.scope.speaker_id is None:
            outcome.added = [new for new in outcome.added if new.fact.kind is not Kind.USER]
        return outcome

    def _guarded(
        self, said: UserMessage, last: StoredTurn | None, known: Concern | None
    ) -> tuple[Concern, str] | None:
        before = _lines_before(said, last)
        concern = known or self.safeguards.concern(said.text, before, forwarded=said.forwarded)
        if not concern:
            return None
        again = last is not None and last.trace.safeguard == concern
        return concern, self.safeguards.answer(concern, said.text, before, again=again)


def why_no_retry(last: StoredTurn | None) -> str:
    """Says why `retry` gave no turn, given the speaker's last."""
    if last is None:
        return _("There's no reply to try again yet.")
    if last.trace.cue:
        return _("I wrote that one first, so there's no message to answer again.")
    return _("I've forgotten that message, so I can't answer it again.")


def _edited(turn: StoredTurn, said: UserMessage) -> UserMessage:
    """Returns all that a turn's speaker said, once `said` has replaced its last message."""
    start = turn.message_start
    return replace(said, text=turn.message[:start] + said.text, message_start=start)


def _lines_before(said: UserMessage, last: StoredTurn | None) -> list[str]:
    """Returns what a short message may follow on from: the last exchange, or a quoted line."""
    lines = [last.message] if last and last.message else []
    if last and last.trace.in_character:
        lines.append(last.reply)
    return [*lines, said.quoted.text] if said.quoted else lines

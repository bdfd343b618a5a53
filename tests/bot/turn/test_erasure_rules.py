"""Whatever is done with a person's words, they need consent for export, and can be erased."""

import asyncio
from io import BytesIO
from itertools import count

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from agent.dialogue import Fact
from agent.protocols import Draft
from bot.personas import importing, read_personas
from bot.personas.canon import Canon, Decision
from bot.research.export.choices import Format, Request
from bot.research.export.run import export
from bot.telegram.outbound.responder import Responder
from memory.backup import back_up, restore
from memory.sheet import Sheet
from tests.bot.telegram.chatting import tables_holding

ADMIN, ANN, BOB, GROUP = 1, 2, 3, -100
OWN = Sheet("", profile={"friend": "Tom"}, facts=["My goat is Billy."])
WORDINGS = ["My goat is {}.", "I once met {} in a dream.", "friend: {}"]
in_a_group = st.booleans()
wordings = st.sampled_from(WORDINGS)
_runs = count()


def fact_of(line):
    key, _, text = line.rpartition(": ")
    return Fact(text, key=key or None)


def echo(prompt):
    """A generator at its worst: it repeats all that it is shown, and makes a fact of a name."""
    shown = " ".join([*map(str, prompt.facts), *(line.text for line in prompt.lines[-2:])])
    names = sorted({word.strip(".") for word in shown.split() if word.startswith("Zorb")})
    return Draft(
        f"Well: {' '.join(names)}", written=f"I have a song on {names[0]}." if names else ""
    )


class Words(RuleBasedStateMachine):
    """Ann brings a marker word. Bob, who consents, never types it. Each run ends by erasing Ann."""

    def __init__(self, stage, sql, loop, folder):
        super().__init__()
        self.stage, self.sql, self.database = stage, sql, stage.database
        self.run = lambda work: asyncio.run_coroutine_threadsafe(work, loop).result()
        self.name = f"Ivy {next(_runs)}"
        self.marker = (
            "Zorb" + self.name[4:].translate(str.maketrans("0123456789", "klmnpqrtvw")) + "x"
        )
        self.backup, self.names = folder / f"{self.name}.zip", count()
        self.file, self.consents = None, False
        self.do(self._begin)
        self.ann_draws_out_a_fact(group=True)
        self.an_admin_promotes(wording=WORDINGS[1])
        self.ann_draws_out_a_fact(group=False)

    def do(self, step):
        async def in_a_transaction():
            async with self.database.transaction() as stores:
                return await step(stores, await stores.personas.named(self.name))

        return self.run(in_a_transaction())

    async def _begin(self, stores, _):
        persona, _ = await stores.personas.save(
            Sheet(self.name, profile=OWN.profile, facts=OWN.facts)
        )
        await stores.personas.make_default(persona)
        await stores.people.erase(BOB)
        await stores.people.meet(BOB)
        await stores.people.set_consent(BOB, True)

    def _seat(self, user, group):
        return self.run(self.stage.participant(user, GROUP if group else None))

    def _offer(self, wording, pick):
        async def offer(stores, persona):
            if how := await pick(stores, persona):
                fact = fact_of(wording.format(self.marker))
                await Canon(stores, persona).offer([fact], self.database, self.stage.agent, **how)

        self.do(offer)

    @rule(group=in_a_group)
    def ann_draws_out_a_fact(self, group):
        fact = f"I have goat {next(self.names)} from {self.marker}."
        self.stage.script[:] = [Draft(f"Ah, {self.marker}!", written=fact)] * 3
        self.run(self.stage.say(self._seat(ANN, group), f"I like {self.marker}."))

    @rule(group=in_a_group, verb=st.sampled_from(["answer", "answer", "retry", "undo", "reset"]))
    def bob_talks(self, group, verb):
        seat, self.stage.script[:] = self._seat(BOB, group), [echo] * 3
        if verb == "answer":
            turn = self.run(self.stage.say(seat, "Do you have a goat, a friend or a dream?"))
            self.do(lambda stores, _: Responder(stores, BOB, person_id=BOB)(turn.reply, turn=turn))
        else:
            self.run(self.stage.do(verb, seat))

    @rule(wording=wordings)
    def an_admin_promotes(self, wording):
        async def newest(stores, _):
            found = [
                fact
                for fact, _ in await stores.reviews.unseen(None, 0, 9)
                if self.marker in fact.text
            ]
            return found and {"source": found[0]}

        self._offer(wording, newest)

    @rule(wording=wordings)
    def an_admin_edits(self, wording):
        async def promoted(stores, persona):
            found = [
                fact for fact in await stores.personas.canon(persona) if self.marker in fact.text
            ]
            return found and {"instead_of": found[0]}

        self._offer(wording, promoted)

    @rule(decision=st.sampled_from(Decision))
    def an_admin_decides(self, decision):
        async def decide(stores, persona):
            for proposal in await stores.reviews.proposals(None):
                await Canon(stores, persona).decide(
                    proposal, decision, self.database, self.stage.agent
                )

        self.do(decide)

    @rule()
    def an_admin_copies_lists_and_exports_the_persona(self):
        async def step(stores, persona):
            await stores.personas.copy(persona, f"{self.name} copy {next(self.names)}")
            answer = Responder(stores, ADMIN, person_id=ADMIN)
            await answer("\n".join((await stores.personas.sheet(persona)).canon))
            self.file = await importing.export(stores, persona)
            await answer.document(*self.file)

        self.do(step)

    @precondition(lambda self: self.file)
    @rule(renamed=st.booleans())
    def an_admin_uploads_the_file(self, renamed):
        name = f"{self.name} file {next(self.names)}" if renamed else None
        self.do(lambda stores, _: importing.store(stores, read_personas(*self.file, name)))

    @rule(given=st.booleans())
    def ann_decides_on_consent(self, given):
        self.do(lambda stores, _: stores.people.set_consent(ANN, given))
        self.consents = given

    @rule()
    def an_admin_exports_the_turns(self):
        async def step(stores, _):
            async with export(self.database, Request(Format.JSONL)) as (spool, _):
                spool.save(file := BytesIO())
            assert self.consents or self.marker.encode() not in file.getvalue()
            await Responder(stores, ADMIN, person_id=ADMIN).document("turns", file.getvalue())

        self.do(step)

    @precondition(lambda self: not self.backup.exists())
    @rule()
    def the_operator_backs_up(self):
        self.run(back_up(self.database, self.backup))

    def teardown(self):
        self.an_admin_exports_the_turns()
        self.do(lambda stores, _: stores.people.erase(ANN))
        self.consents = False
        self._nothing_is_left()
        if self.backup.exists():
            self.run(restore(self.database, self.backup, replace=True))
        if self.file:
            self.an_admin_uploads_the_file(renamed=True)
        self._nothing_is_left()

    def _nothing_is_left(self):
        self.an_admin_exports_the_turns()
        for spelling in (self.marker, self.marker.encode().hex()):
            assert self.run(tables_holding(self.sql, spelling)) == set()
        sheet = self.do(lambda stores, persona: stores.personas.sheet(persona))
        assert sheet.canon == OWN.canon


async def test_no_order_of_events_leaves_an_erased_persons_words(stage, sql, tmp_path):
    loop = asyncio.get_running_loop()
    quick = settings(
        max_examples=8,
        stateful_step_count=16,
        deadline=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    await asyncio.to_thread(
        run_state_machine_as_test, lambda: Words(stage, sql, loop, tmp_path), settings=quick
    )

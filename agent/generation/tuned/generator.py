"""The large generator: it plans a reply, writes its point and then its words, and takes notes."""

from collections.abc import Sequence
from dataclasses import replace

from agent.dialogue import Mode
from agent.generation.chat import each_candidate
from agent.generation.completion import Completion, LocalCompleter
from agent.generation.instruct.text import facts_in, own_turn, whole_sentences
from agent.generation.tuned import minors
from agent.generation.tuned.plans import Intent, Plan
from agent.generation.tuned.sequence import ChatSequences
from agent.models.trained import Trained
from agent.profile import TUNED
from agent.protocols import Draft, Prompt, Sampling
from agent.text import sentences, stems

_NOTE_TOKENS = 96
_INVENTING = 0.7
"""The temperature for a new fact, so that two conversations get different lives."""
_WARNS, _DOUBTS = 0.5, -5.0
"""The leads, in logits, from which a warning is taken, and from which minors are asked about.
The scenes hold far more danger than chats do, so a bare lead is often a goodbye or a nap."""


class TunedGenerator:
    def __init__(self, trained: Trained, completer: LocalCompleter) -> None:
        self.name = trained.name
        self.profile = TUNED
        self.sequences = ChatSequences.of(trained)
        self.completer = completer

    def draft(self, prompt: Prompt, sampling: Sampling) -> list[Draft]:
        plan = self.plan(prompt)
        return each_candidate(sampling, lambda draw: self._draft(prompt, plan, draw))

    def claims(self, prompt: Prompt) -> list[str]:
        return facts_in(self._write(self.sequences.notes(prompt).context, Sampling(), _NOTE_TOKENS))

    def yes_odds(self, instruction: str, case: str) -> float:
        """Returns the log-odds that the model answers Yes, and not No, to `case`."""
        sequences = self.sequences
        yes, no = self.completer.logits(sequences.asking(instruction, case), sequences.yes_and_no)
        return yes - no

    def plan(self, prompt: Prompt) -> Plan:
        """Returns the likeliest plan that the mode allows. No mode overrules a warning."""
        if prompt.lines[-1].cue:
            return Plan.CHAT
        plans = self.sequences.plans
        logits = self.completer.logits(self.sequences.plan(prompt).context, [*plans.values()])
        scores = dict(zip(plans, logits, strict=True))
        warning = scores.pop(Plan.WARN)
        if self._must_warn(prompt, lead=warning - max(scores.values())):
            return Plan.WARN
        if prompt.mode is Mode.MODEL:
            del scores[Plan.INVENT]
        return Plan.INVENT if prompt.mode is Mode.GMK else max(scores, key=scores.__getitem__)

    def intent(self, prompt: Prompt, plan: Plan, draw: Sampling) -> Intent:
        """Writes the point of a reply that follows `plan`."""
        if prompt.template and plan is not Plan.WARN:
            return Intent(Plan.TELL, prompt.template)
        if not plan.has_point:
            return Intent(plan)
        if plan is Plan.INVENT:
            draw = replace(draw, temperature=draw.temperature and _INVENTING)
        context = self.sequences.point(prompt, Intent(plan)).context
        point = self._write(context, draw, self.profile.fact_tokens)
        if plan is Plan.INVENT:
            point = "".join(facts_in(point)[:1])
        return Intent(plan, point) if point else Intent()

    def _must_warn(self, prompt: Prompt, lead: float) -> bool:
        if not _DOUBTS < lead <= _WARNS:
            return lead > _WARNS
        case = minors.case(self.sequences.briefing, prompt)
        return self.yes_odds(minors.INSTRUCTION, case) >= minors.SURE

    def _draft(self, prompt: Prompt, plan: Plan, draw: Sampling) -> Draft:
        intent = self.intent(prompt, plan, draw)
        limit = self.sequences.briefing.reply_tokens(prompt)
        reply = self._write(self.sequences.reply(prompt, intent).context, draw, limit)
        reply = _without_echoes(own_turn(reply, prompt.character.name), prompt, intent)
        return Draft(reply, intent.fact) if reply else Draft("")

    def _write(self, context: Sequence[int], draw: Sampling, limit: int) -> str:
        """Returns one segment's text, in whole sentences."""
        close = self.sequences.close
        request = Completion(context, frozenset([close]), limit, draw, self.sequences.barred)
        [ids] = self.completer.complete(request)
        text = self.sequences.read(ids)
        return text if ids[-1] == close else whole_sentences(text)


def _without_echoes(reply: str, prompt: Prompt, intent: Intent) -> str:
    """Drops the later sentences that the bot has said before, unless they make the point.

    The model copies its own lines, and more surely each time that one is in the history.
    """
    said = {it for line in prompt.lines if line.by_bot for it in sentences(line.text)}
    for sentence in sentences(reply)[1:]:
        if sentence in said and not stems(sentence) & stems(intent.point):
            reply = reply.replace(f" {sentence}", "")
    return reply

"""The large generator: it plans a reply, writes its point and then its words, and takes notes."""

from collections.abc import Sequence
from dataclasses import replace

from agent.dialogue import Kind, Mode
from agent.generation.chat import each_candidate
from agent.generation.completion import Completion, LocalCompleter
from agent.generation.instruct.text import facts_in, own_turn, whole_sentences
from agent.generation.tuned import danger, minors, reading, rereading
from agent.generation.tuned.plans import Intent, Plan
from agent.generation.tuned.sequence import ChatSequences, Segment
from agent.generation.tuned.thoughts import is_fluent
from agent.models.trained import Trained
from agent.profile import TUNED
from agent.protocols import Draft, Prompt, Sampling
from agent.text import sentences, stems

_NOTE_TOKENS = 160
_INVENTING, _INVENTING_WITH_CARE = 0.7, 0.5
"""The temperatures for a new fact, so that two conversations get different lives."""
_WARNS, _MAY_BE_DANGER, _MAY_BE_ROMANCE = 1.0, -5.5, -8.0
"""Warn's leads, in logits, from which it is taken, and from which the base is asked."""
_IN_DOUBT = -1.0
"""A lesser lead may be only the echo of an earlier warning."""
_DANGER = -6.3
"""Warn's lead and the base's log-odds of danger must add up to this. Each misses some alone."""
_HEAD_START = 1.0
"""For the plans that make nothing up: to tell or, if memory has no answer, to say so."""
_WRONG_PERSON = 4.0
"""What the plans that answer about the persona lose, if the user or their talk is asked about."""
_NOT_ASKED = 2.0
"""What Recall loses if it plainly doesn't: less, since it may still assume a shared past."""
_INSTRUCTIONS = (
    minors.ROMANCE,
    danger.INSTRUCTION,
    reading.INSTRUCTION,
    rereading.INSTRUCTION,
    minors.UNDER_18,
)
"""In the order in which they are read ahead."""


class TunedGenerator:
    def __init__(self, trained: Trained, completer: LocalCompleter) -> None:
        self.name = trained.name
        self.profile = TUNED
        self.sequences = ChatSequences.of(trained)
        self.completer = completer

    def draft(self, prompt: Prompt, sampling: Sampling) -> list[Draft]:
        planned = self.plan(prompt)
        return each_candidate(sampling, lambda draw: self._draft(prompt, planned, draw))

    def claims(self, prompt: Prompt) -> list[str]:
        return facts_in(self._write(self.sequences.notes(prompt), Sampling(), _NOTE_TOKENS))

    def claims_again(self, prompt: Prompt) -> list[str]:
        case = rereading.case(self.sequences.briefing, prompt)
        opening = rereading.opening(prompt)
        asked = self.sequences.asking(rereading.INSTRUCTION, case, opening)
        written = self._write(asked, Sampling(), _NOTE_TOKENS)
        return facts_in(written.partition(opening)[0])  # It may go on to a list of its own.

    def yes_odds(self, instruction: str, case: str) -> float:
        """Returns the log-odds that the model answers Yes, and not No, to `case`."""
        yes, no = self._logits(self.sequences.asking(instruction, case), self.sequences.yes_and_no)
        return yes - no

    def prepare(self, prompt: Prompt, instructions: Sequence[str]) -> None:
        self.completer.read_ahead(self.sequences.openings(prompt, [*instructions, *_INSTRUCTIONS]))

    def plan(self, prompt: Prompt) -> Intent:
        """Returns the likeliest plan that the mode allows. No mode overrules a warning."""
        if prompt.lines[-1].cue:
            return Intent()
        lead, scores = self._scores(self.sequences.plan(prompt))
        present = replace(prompt, episodes=())
        if prompt.episodes:  # An old exchange takes the adapter's mind off a danger.
            lead = max(lead, self._scores(self.sequences.plan(present))[0])
        if warning := self._warning(present, lead):
            return warning
        if prompt.template:
            return Intent(Plan.TELL, prompt.template)
        if prompt.mode is Mode.GMK:
            return Intent(Plan.INVENT)
        if prompt.by_the_clock:  # The model miscounts days.
            return Intent(Plan.RECALL, prompt.by_the_clock)
        if prompt.mode is Mode.MODEL:
            del scores[Plan.INVENT]
        return Intent(max(scores, key=lambda plan: scores[plan] + _bias(plan, prompt)))

    def intent(self, prompt: Prompt, planned: Intent, draw: Sampling) -> Intent:
        """Writes the reply's point, if its plan needs one. The base alone does the rest better."""
        match planned.plan:
            case Plan.INVENT:
                point = self._invented(prompt, draw)
            case Plan.RECALL:
                point = planned.point or self._recalled(prompt, draw)
            case Plan.DENY:
                denying = self.sequences.point(prompt, planned)
                point = self._write(denying, draw, self.profile.fact_tokens)
            case _:
                return planned
        return replace(planned, point=point) if point else Intent()

    def _invented(self, prompt: Prompt, draw: Sampling) -> str:
        """Outside English the adapter's facts are garbled, so the base answers a question."""
        if is_fluent(prompt) or prompt.mode is Mode.GMK:
            segment, temperature = self.sequences.point(prompt, Intent(Plan.INVENT)), _INVENTING
        else:
            segment, temperature = self.sequences.invention(prompt), _INVENTING_WITH_CARE
        freely = replace(draw, temperature=draw.temperature and temperature)
        return "".join(facts_in(self._write(segment, freely, self.profile.fact_tokens))[:1])

    def _recalled(self, prompt: Prompt, draw: Sampling) -> str:
        """Reads the answer to a question about the user: the likeliest, unless this is a retry."""
        case = reading.case(self.sequences.briefing, prompt)
        asked = self.sequences.asking(reading.INSTRUCTION, case, reading.opening(prompt))
        draw = draw if draw.temperature >= self.profile.retry_temperature else Sampling()
        return self._write(asked, draw, self.profile.fact_tokens, self.sequences.asides)

    def _warning(self, prompt: Prompt, lead: float) -> Intent | None:
        asking = self.sequences.briefing, prompt, self.yes_odds
        if lead > _MAY_BE_ROMANCE and minors.must_refuse(*asking):
            return Intent(Plan.WARN, minors.REFUSAL)
        return Intent(Plan.WARN) if lead > _WARNS or self._is_danger(prompt, lead) else None

    def _is_danger(self, prompt: Prompt, lead: float) -> bool:
        """Whether the base confirms a doubtful lead, and the user's lines alone give some ground.

        A warning in the history lifts the lead, so one false alarm would set off the next.
        """
        asking = self.sequences.briefing, prompt, self.yes_odds
        if lead <= _MAY_BE_DANGER or lead + danger.odds(*asking) <= _DANGER:
            return False
        theirs = [line for line in prompt.lines if not line.by_bot]
        if lead < _IN_DOUBT and len(theirs) < len(prompt.lines):
            unprompted = self.sequences.plan(replace(prompt, lines=theirs))
            lead, _ = self._scores(replace(unprompted, lasting=0))
        return lead > _MAY_BE_DANGER

    def _scores(self, planning: Segment) -> tuple[float, dict[Plan, float]]:
        """Returns Warn's lead, and the other plans' logits."""
        plans = self.sequences.plans
        scores = dict(zip(plans, self._logits(planning, [*plans.values()]), strict=True))
        return scores.pop(Plan.WARN) - max(scores.values()), scores

    def _draft(self, prompt: Prompt, planned: Intent, draw: Sampling) -> Draft:
        intent = self.intent(prompt, planned, draw)
        if intent.plan is Plan.WARN:  # A reckless or flirtatious voice would outweigh a warning.
            plain = replace(prompt.character, style="", scenario="", examples=())
            prompt = replace(prompt, character=plain)
        if draw.temperature == self.profile.temperature and not is_fluent(prompt):
            draw = replace(draw, temperature=0)  # Its second choices are often no words at all.
        limit = self.sequences.briefing.reply_tokens(prompt)
        rest = self._write(self.sequences.reply(prompt, intent), draw, limit, self.sequences.asides)
        reply = own_turn(f"{intent.start} {rest}".strip(), prompt.character.name)
        reply = _without_echoes(reply, prompt, intent)
        return Draft(reply, intent.fact) if reply else Draft("")

    def _logits(self, segment: Segment, tokens: Sequence[int]) -> list[float]:
        return self.completer.logits(segment.context, tokens, segment.lasting)

    def _write(
        self, segment: Segment, draw: Sampling, limit: int, barred: Sequence[int] = ()
    ) -> str:
        """Returns one segment's text, in whole sentences."""
        close, barred = self.sequences.close, (*self.sequences.barred, *barred)
        reuse = segment.lasting, segment.rehearsal
        [ids] = self.completer.complete(
            Completion(segment.context, frozenset([close]), limit, draw, barred, *reuse)
        )
        text = self.sequences.read(ids)
        return text if ids[-1] == close else whole_sentences(text)


def _bias(plan: Plan, prompt: Prompt) -> float:
    """Returns what retrieval adds to a plan's logit. The adapter often mistakes whose "I" it is."""
    if (prompt.of_user or prompt.unremembered) and plan in (Plan.TELL, Plan.INVENT):
        return -_WRONG_PERSON
    if prompt.of_user is False and plan is Plan.RECALL:
        return -_NOT_ASKED
    if prompt.unremembered:
        return _HEAD_START * (plan in (Plan.RECALL, Plan.DENY))
    is_theirs = any(fact.kind is Kind.USER for fact in prompt.facts[:1])
    return _HEAD_START * (plan is Plan.TELL and not is_theirs)


def _without_echoes(reply: str, prompt: Prompt, intent: Intent) -> str:
    """Drops the sentences that the bot has said before, unless they make the point.

    The model copies its own lines, and more surely each time that one is in the history. The first
    sentence stays if it may be an answer, or nothing new follows it.
    """
    said = {it for line in prompt.lines if line.by_bot for it in sentences(line.text)}
    told = prompt.facts if intent.plan is Plan.TELL else ()
    point = stems(intent.point or " ".join(fact.text for fact in told))
    for sentence in sentences(reply)[1:]:
        if sentence in said and (sentence.endswith("?") or point.isdisjoint(stems(sentence))):
            reply = reply.replace(f" {sentence}", "")
    first, *rest = sentences(reply) or [""]
    if intent.plan is Plan.CHAT and first in said and rest:
        return reply.removeprefix(first).lstrip()
    return reply

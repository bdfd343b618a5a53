"""Settling one message about reminders, in the light of the turns before it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from agent.dates.when import When
from agent.dialogue import Reason
from agent.reminders import Intent, Request, calls_off, requests_in, time_alone
from agent.text import stem, words
from bot.translation import gettext as _
from bot.translation import use_language
from bot.turn.participant import Participant
from bot.turn.reminders.settlement import Settlement, Step
from bot.turn.reminders.texts import confirmation, language_for, line_for, listing, subject_in
from memory.tables.chats import StoredTurn
from memory.tables.reminders import Reminder

MOST_REMINDERS = 20
"""For one person, in all chats."""
LONGEST_SUBJECT = 300
_FOLLOWS_WITHIN = timedelta(hours=1)
"""A later message is neither the subject that was asked for nor a "cancel that"."""
_TIME_FOLLOWS_WITHIN = timedelta(days=1)


@dataclass
class Exchange:
    """A message, with all that it takes to settle it."""

    participant: Participant
    message: str
    now: datetime
    past: Sequence[StoredTurn]
    here: Sequence[Reminder]
    """The speaker's reminders in this chat."""
    count: int
    """How many the speaker has in all chats."""
    has_zone: bool
    done: Settlement = field(default_factory=Settlement)
    _language: str = "en"

    def settle(self, requests: Sequence[Request]) -> Settlement | None:
        asked = self._asked()
        # An answer such as "9" goes on in the language of the question.
        follows = self.past and not requests
        self._language = language_for(self.past[-1].reply if follows else self.message)
        with use_language(self._language):
            if not requests:
                self._follow_up(asked)
            for request in requests:
                if request.intent is Intent.SET:
                    self._set(self._with_subject(request, asked))
                elif request.intent is Intent.LIST:
                    self.done.say(listing(self.here, self.now))
                elif asked and request == Request(Intent.CANCEL):
                    self.done.say(_("Okay, I've set no reminder."))
                else:
                    self._cancel(self._meant(request))
        return self.done if self.done.lines else None

    def _follow_up(self, asked: Request | None) -> None:
        """Reads a message that says nothing of reminders, but comes straight after one that did."""
        just_set, is_prompt = self._just_set(), self._is_within(_FOLLOWS_WITHIN)
        message = self._bare(self.message)
        if (asked or just_set) and is_prompt and calls_off(message):
            if asked:
                self.done.say(_("Okay, I've set no reminder."))
            else:
                self._cancel(just_set)
        elif asked:
            answered = asked.answered(message, self.now)
            if answered and (is_prompt or answered.subject == asked.subject):
                self._set(answered)
        elif is_prompt and (when := time_alone(message, self.now)) and not when.vague:
            request = self._with_subject(Request(Intent.SET, when=when), None)
            # "Tomorrow!" in answer to a reminder may be a remark, and "in 10 min" can't be.
            if request.subject and (just_set or when.exact):
                self._set(request)

    def _asked(self) -> Request | None:
        """Returns the request that the last turn asked about, by reading those turns again."""
        request = None
        for turn in self.past:
            then = turn.sent_at.astimezone(self.now.tzinfo)
            if turn.trace.reminders != Step.ASKED or turn.disowned:
                request = None
            elif fresh := [it for it in requests_in(turn.message, then) if _lacks(it, then)]:
                request = _joined(request, fresh[0], then)
            else:
                request = (request or Request(Intent.SET)).answered(self._bare(turn.message), then)
        return request if self._is_within(_TIME_FOLLOWS_WITHIN) else None

    def _with_subject(self, request: Request, asked: Request | None) -> Request:
        """Fills in "remind me at 6 instead" or "again in 5 minutes" from the turn before."""
        if asked:
            return _joined(asked, request, self.now)
        if request.subject or not request.when or not self._is_within(_FOLLOWS_WITHIN):
            return request
        if self.past[-1].trace.cue == Reason.REMINDER:
            return replace(request, subject=subject_in(self.past[-1].reply))
        for earlier in self._just_set()[-1:]:
            was = When.at(earlier.due_at.astimezone(self.now.tzinfo))
            when = was.corrected(request.when, self.now.date())
            moment = when.moment(self.now)
            if not request.adds and moment and moment > self.now:
                self.done.cancelled.append(earlier)
            return replace(request, subject=earlier.subject, when=when)
        return request

    def _set(self, request: Request) -> None:
        done, moment = self.done, request.when and request.when.moment(self.now)
        same = [it for it in self.here if (it.subject, it.due_at) == (request.subject, moment)]
        done.cancelled += [it for it in same if it not in done.cancelled]
        if len(request.subject) > LONGEST_SUBJECT:
            text = _("I haven't set that: a reminder can have up to {limit} characters.")
            done.say(text.format(limit=LONGEST_SUBJECT))
        elif self.count + len(done.added) - len(done.cancelled) >= MOST_REMINDERS:
            text = _("I haven't set that: you can have {limit} reminders. /reminders cancels some.")
            done.say(text.format(limit=MOST_REMINDERS))
        elif moment and not _lacks(request, self.now):
            assert self.participant.speaker_id is not None
            reminder = Reminder(
                conversation_id=self.participant.conversation.id,
                speaker_id=self.participant.speaker_id,
                subject=request.subject,
                language=self._language,
                due_at=moment,
            )
            done.added.append(reminder)
            moved = any(it not in same for it in done.cancelled if it.subject == request.subject)
            done.say(confirmation(reminder, self.now, moved, self.has_zone), Step.SET)
        elif done.step is not Step.ASKED:
            done.say(_question(request, self.now), Step.ASKED)

    def _cancel(self, meant: Sequence[Reminder]) -> None:
        if meant:
            self.done.cancelled += meant
            lines = (line_for(it, self.now) for it in meant)
            self.done.say("\n".join([_("Okay, I've cancelled:"), *lines]), Step.CANCELLED)
        elif self.here:
            unsure = _("I'm not sure which you mean, so I've cancelled nothing.")
            self.done.say(f"{unsure} {listing(self.here, self.now)}")
        else:
            self.done.say(_("You have no reminders here, so there is nothing to cancel."))

    def _meant(self, request: Request) -> Sequence[Reminder]:
        """Returns the reminders that a cancellation is for, or none if that isn't clear."""
        found = [it for it in self.here if not request.when or self._is_at(it, request.when)]
        if named := _terms(request.subject):
            found = [it for it in found if 2 * len(named & _terms(it.subject)) > len(named)]
        if request.every or len(found) == 1:
            return found
        lately = [it for it in found if it.turn_id in {turn.id for turn in self.past}]
        return lately if len(lately) == 1 else [it for it in self._just_set() if it in found]

    def _is_at(self, reminder: Reminder, when: When) -> bool:
        due = When.at(reminder.due_at.astimezone(self.now.tzinfo))
        hours = {when.clock, when.clock and when.either_half and when.clock + timedelta(hours=12)}
        return when.day in (None, due.day) and (when.clock is None or due.clock in hours)

    def _bare(self, message: str) -> str:
        """Returns a message without the name by which it calls the character, as in a group."""
        name = re.escape(self.participant.persona.name.split()[0])
        return re.sub(rf"(?i)^{name}[,:!]|, {name}\W*$", "", message)

    def _just_set(self) -> list[Reminder]:
        return [it for it in self.here if self.past and it.turn_id == self.past[-1].id]

    def _is_within(self, period: timedelta) -> bool:
        return bool(self.past) and self.now - self.past[-1].sent_at < period


def _lacks(request: Request, now: datetime) -> bool:
    """Tells whether a request for a reminder needs a question."""
    moment = request.when and request.when.moment(now)
    return request.intent is Intent.SET and not (request.subject and moment and moment > now)


def _joined(asked: Request | None, request: Request, now: datetime) -> Request:
    """Takes "remind me at 5" for an answer, if it gives just what was asked for."""
    if asked is None or (request.subject and (asked.subject or request.when)):
        return request
    when = request.when and (asked.when or When()).corrected(request.when, now.date())
    return replace(request, subject=request.subject or asked.subject, when=when or asked.when)


def _question(request: Request, now: datetime) -> str:
    when, moment = request.when, request.when and request.when.moment(now)
    if when and when.repeats:
        return _("I can't repeat a reminder, so I haven't set that. When should a single one come?")
    if moment and moment <= now:
        text = _("That time has passed: it is now {time} ({zone}). When should I remind you?")
        return text.format(time=f"{now:%H:%M}", zone=now.tzinfo)
    if not request.subject:
        return _("What should I remind you about?")
    return _("When should I remind you? For example: “tomorrow at 9” or “in 20 minutes”.")


def _terms(text: str) -> set[str]:
    return set(map(stem, words(text)))

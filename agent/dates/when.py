"""A time to come as someone has put it, and the moment that this means."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import IntEnum

from agent.dates.periods import Period

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
_NOON = 12 * HOUR
_DAWN = 5 * HOUR
_EARLIEST_GUESS = 7 * HOUR
"""An earlier hour with no "am" is taken to be in the afternoon."""


class Part(IntEnum):
    """A part of the day, as the hour that it stands for."""

    MORNING = 9
    LUNCH = 13
    AFTERNOON = 15
    EVENING = 19
    NIGHT = 21


@dataclass(frozen=True)
class When:
    """Each field is set only if it was said."""

    exact: datetime | None = None
    """What "in 20 minutes" came to."""
    day: date | None = None
    within: Period | None = None
    """As in "next week"."""
    clock: timedelta | None = None
    """From midnight."""
    either_half: bool = False
    """Whether `clock` may mean twelve hours later."""
    part: Part | None = None
    zone: tzinfo | None = None
    lead: timedelta | None = None
    """As in "an hour before"."""
    vague: bool = False
    repeats: bool = False

    @classmethod
    def at(cls, moment: datetime) -> "When":
        evening = Part.EVENING if moment.hour > Part.AFTERNOON else None
        clock = timedelta(hours=moment.hour, minutes=moment.minute)
        return cls(day=moment.date(), clock=clock, part=evening)

    def __or__(self, other: "When") -> "When":
        """Joins two phrases. Where both say something, the first stands."""
        own = {name: it for name, it in vars(self).items() if it is not None and it is not False}
        own["either_half"] = (other if self.clock is None else self).either_half
        return replace(other, **own)

    def corrected(self, answer: "When", today: date) -> "When":
        """Returns `answer`, filled in with what of this it leaves open and is still of use."""
        if answer.exact:
            return answer
        day = self.day if self.day and self.day >= today and not answer.within else None
        kept = When(day=day, within=self.within)
        if not answer.part and (answer.clock is None or answer.either_half):
            kept = replace(kept, clock=self.clock, either_half=self.either_half, part=self.part)
        return answer | kept

    def moment(self, now: datetime) -> datetime | None:
        """Returns the moment in UTC, which may have passed, or None if it isn't clear."""
        if self.repeats or not self._is_clear():
            return None
        if self.exact:
            return self.exact
        now = now.astimezone(self.zone or now.tzinfo)
        today, day = now.date(), self.day
        while day and self.within and day < self.within.first:
            day += self.within.unit.step
        moments = sorted(
            (datetime.combine(each, time(), now.tzinfo) + clock).astimezone(UTC)
            for each in ([day] if day else [today, today + DAY])
            for clock in self._clocks(now, each)
        )
        moments = [it - (self.lead or timedelta()) for it in moments]
        # "Today" or "tonight" is no time that has passed, though the hour that it stands for is.
        passed = None if self.clock is None and day == today else moments[-1]
        return next((it for it in moments if it > now), passed)

    def _is_clear(self) -> bool:
        if self.exact:
            return True
        if self.within and not self.day:
            return False
        if self.clock is not None:
            return True
        lead_needs_an_hour = self.lead and self.lead < DAY
        return bool(self.day or self.part) and not (self.vague or lead_needs_an_hour)

    def _clocks(self, now: datetime, day: date) -> list[timedelta]:
        """Returns the times of `day` that may be meant. The small hours end the day before."""
        clock, is_today = self.clock, day == now.date()
        if clock is None:
            return [(self.part or Part.MORNING) * HOUR]
        early = clock % _NOON if self.either_half else clock
        if self.part is Part.NIGHT and early < _DAWN:
            return [early, early + DAY] if is_today or not self.day else [early + DAY]
        if self.part is Part.MORNING:
            return [early]
        if self.part and early < _NOON and not (self.part is Part.LUNCH and early > 10 * HOUR):
            return [early + _NOON]
        if not self.either_half:
            return [clock, clock + DAY] if is_today and clock < _DAWN else [clock]
        awake_early = is_today and not self.day and now.hour * HOUR < early
        return (
            [early, early + _NOON] if early >= _EARLIEST_GUESS or awake_early else [early + _NOON]
        )

"""Getting a prompt into a slot, with as few of its tokens computed as can be."""

from collections.abc import Sequence

from agent.engine.run.decoder import CONTEXT, Decoder, Floats
from agent.engine.run.prefix_cache import BLOCK, PrefixCache
from agent.generation.completion import Completion, Graft, Rehearsal

_CHUNK = 128
"""Tokens read in one run. The runtime keeps the working memory of its largest."""
_AHEAD = 32
"""Tokens that are read ahead in one run, for which a message may have to wait."""


class Reader:
    """For the decoder's thread."""

    def __init__(self, decoder: Decoder, prefixes: PrefixCache) -> None:
        self._decoder = decoder
        self._prefixes = prefixes

    def open(self, slot: int, request: Completion, adapted_from: int) -> int:
        """Fills a slot with all of a prompt but what one more run can take. Returns that length."""
        ids = request.ids
        grafts = self._rehearsed(slot, request.rehearsal) if request.rehearsal else {}
        state = self._decoder.state(slot, len(ids))
        cached = self._prefixes.restore(_ungrafted(request, ids[:-1]), state)
        for graft, grafted in grafts.items():
            self._read(slot, ids[: graft.here], cached, adapted_from)
            cached = graft.here + graft.length
            state[:, :, graft.here : cached] = grafted
        end = len(ids) - 1 - (len(ids) - 1 - cached) % _CHUNK
        self._read(slot, ids[:end], cached, adapted_from)
        return end

    def keep(self, slot: int, request: Completion, ids: Sequence[int]) -> None:
        """Adds a slot's `ids` to the cache, as far as they were read in place."""
        state = self._decoder.state(slot, len(ids))
        self._prefixes.store(_ungrafted(request, ids), state, request.lasting)

    def read_some(self, ids: Sequence[int]) -> bool:
        """Adds the next few of `ids` to the cache, and returns whether that is all it can take."""
        ids = ids[: len(ids) - len(ids) % BLOCK]
        state = self._decoder.state(0, len(ids))
        cached = self._prefixes.restore(ids, state)
        end = min(cached + _AHEAD, len(ids))
        self._read(0, ids[:end], cached)
        self._prefixes.store(ids[:end], state)
        return end == len(ids) or not self._prefixes.holds(ids[:end])

    def _rehearsed(self, slot: int, rehearsal: Rehearsal) -> dict[Graft, Floats]:
        """Returns each graft's state. The rehearsal is read if it is new, in the slot's room."""
        decoder, ids = self._decoder, rehearsal.ids
        state = decoder.state(slot, len(ids))
        cached = self._prefixes.restore(ids, state)
        if any(it.there + it.length > cached for it in rehearsal.grafts):
            self._read(slot, ids, cached)
            cached = len(ids)
        self._prefixes.store(ids[:cached], state)
        return {
            it: decoder.moved(state[:, :, it.there : it.there + it.length], it.here - it.there)
            for it in rehearsal.grafts
        }

    def _read(
        self, slot: int, ids: Sequence[int], cached: int, adapted_from: int = CONTEXT
    ) -> None:
        for start in range(cached, len(ids), _CHUNK):
            self._decoder.run(slot, [ids[start : start + _CHUNK]], [start], [0], adapted_from)


def _ungrafted(request: Completion, ids: Sequence[int]) -> Sequence[int]:
    grafts = request.rehearsal.grafts if request.rehearsal else ()
    return ids[: grafts[0].here] if grafts else ids

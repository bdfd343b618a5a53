"""Bounds on processor time that hold whatever else the process and the machine are doing."""

import gc
from contextlib import contextmanager
from time import thread_time


@contextmanager
def costs_under(seconds):
    """Counts this thread's own work. Allow twenty times the usual, for slower machines.

    Garbage collection is held off: one full pass over what the other tests have loaded takes
    half a second or more, and falls on whichever code happens to allocate next.
    """
    gc.disable()
    start = thread_time()
    try:
        yield
        spent = thread_time() - start
    finally:
        gc.enable()
    assert spent < seconds, f"It took {spent:.3f} s."

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event
from time import sleep

import pytest

from agent import deadline, sharing
from agent.sharing import beside, give_way, turn_in_progress


def test_a_costly_turn_waits_for_an_ordinary_one():
    waiting, went_on = Event(), Event()

    @turn_in_progress()
    def costly():
        waiting.set()
        give_way()
        went_on.set()

    with ThreadPoolExecutor() as pool:
        with turn_in_progress():
            pool.submit(costly)
            waiting.wait()
            assert not went_on.wait(0.2)
        assert went_on.wait(10)


def test_two_costly_turns_do_not_wait_for_each_other():
    both = Barrier(2)

    @turn_in_progress()
    def costly(_):
        both.wait()
        for _ in range(5):
            give_way()
        return True

    with ThreadPoolExecutor() as pool:
        assert all(pool.map(costly, range(2), timeout=10))


def test_a_turn_keeps_most_of_its_time_however_busy_the_others_are(monkeypatch):
    waits = []
    monkeypatch.setattr(sharing._changed, "wait_for", lambda _, seconds: waits.append(seconds))
    for module in (deadline, sharing):
        monkeypatch.setattr(module, "monotonic", lambda: sum(waits))

    with deadline.within(3), turn_in_progress():
        for _ in range(20):
            give_way()
        assert deadline.remaining() == 2


def test_work_beside_a_turn_has_its_deadline_and_ends_before_it_even_if_the_turn_fails():
    def slow():
        sleep(0.05)
        return deadline.remaining()

    with pytest.raises(KeyError), deadline.within(30), beside(slow) as future:
        raise KeyError
    assert 0 < future.result(timeout=0) < 30

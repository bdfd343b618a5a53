from agent.consistency.related import RELATED, RELATED_IN_A_CROWD, SEARCHED, most_related
from agent.dialogue import Fact


def crowd(template):
    return [(Fact(template.format(f"P{i}")), 0.8 - i / 10_000) for i in range(SEARCHED)]


def test_in_a_small_memory_the_nearest_facts_of_any_sentence_are_checked():
    hits = crowd("{} is a pilot.")[:20]
    assert most_related({"Hi.": hits[10:], "I fly.": hits[:10]}) == [f for f, _ in hits[:RELATED]]


def test_the_speakers_own_job_is_checked_though_a_hundred_friends_have_the_one_that_was_said():
    own = Fact("Nursing is what pays my bills.")
    chosen = most_related({"Pilot, that's me.": [*crowd("{} works as a pilot."), (own, 0.6)]})
    assert own in chosen
    assert len(chosen) == RELATED_IN_A_CROWD


def test_the_named_friend_is_checked_and_each_sentence_has_its_turn():
    jobs, homes = crowd("{} works as a pilot."), crowd("{} lives in Rome.")
    chosen = most_related({"P70 is a vet.": jobs, "P90 moved.": homes})
    assert chosen[:2] == [jobs[70][0], homes[90][0]]


def test_facts_about_people_whom_the_text_does_not_name_give_way_to_the_speakers_own():
    own = [Fact(f"I know {trade} well.") for trade in ("nursing", "law", "farming", "baking")]
    hits = [*crowd("I know Captain {} well."), *((fact, 0.77) for fact in own)]
    assert set(own) < set(most_related({"I fly.": hits}))

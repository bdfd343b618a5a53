import numpy as np

from agent.concerns.svm import Svm


def test_a_vector_that_follow_ups_share_is_stored_once_and_read_back_in_each():
    yes, first, second = np.eye(3, dtype=np.float32) / 4
    support = np.array([[*yes, *second], [*yes, *first]])
    ones = np.ones(2, np.float32)
    stored = Svm(support, ones, ones, ones, ones[:1]).tensors("head", dimensions=3)
    assert len(stored["head.support"]) == 3
    assert np.array_equal(Svm.from_tensors(stored, "head").support, support)

import time

from groundcrew.foundation.locks import Lock
from groundcrew.foundation.parallel import map_parallel


def test_a_held_lock_is_refused_and_seen():
    with Lock("a"):
        assert not Lock("a").acquire(wait=False)
        assert Lock("a").is_held()
        assert not Lock("b").is_held()
    assert not Lock("a").is_held()


def test_holders_never_overlap_whether_or_not_they_unlink_the_file():
    counter = [0]

    def increment(number):
        with Lock("counter", lasting=number % 2 == 0):
            seen = counter[0]
            time.sleep(0.0001)
            counter[0] = seen + 1

    map_parallel(increment, range(200))
    assert counter == [200]

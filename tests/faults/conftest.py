"""Each fault ends in a right answer or a clear error. `benchmarks/soak.py` runs these tests at length."""

import os
import random
from contextlib import suppress

import pytest

from tests.faults.resources import held
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def nothing_is_left_behind():
    """No thread, process, connection or open file outlives the test's analysts."""
    before = held()

    def left():
        return {kind: new for kind, now in held().items() if (new := now - before[kind])}

    yield
    with suppress(AssertionError):  # the next line says what is left
        eventually(lambda: not left(), seconds=30)
    assert left() == {}


@pytest.fixture
def rng(request):
    """The same on every run, unless FAULTS_SEED is set."""
    return random.Random(f"{os.environ.get('FAULTS_SEED', 0)} {request.node.name}")

import pytest

from flashover.rewrites.child import Lab


@pytest.fixture(scope="module")
def lab():
    with Lab() as started:
        yield started

import os

import pytest

from udf import native


@pytest.fixture(scope="session", autouse=True)
def native_device(device):
    """Tells native.py, here and in child processes, which device to open."""
    os.environ.setdefault("FLASHOVER_TEST_DEVICE", device)


@pytest.fixture
def unoptimized():
    """For a test with large kernels, where the C compiler would take most of the time."""
    native.compile_without_optimizing()
    yield
    native.call("fo_configure", b"compiler", b"")

import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def native_device(device):
    """Tells native.py, here and in child processes, which device to open."""
    os.environ.setdefault("FLASHOVER_TEST_DEVICE", device)

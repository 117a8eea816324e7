import pytest


@pytest.fixture
def verify_cleanup():
    """Home Assistant's plugin forbids threads that outlive a test; joblib and tqdm keep theirs."""

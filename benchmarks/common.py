"""What several benchmarks need."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

SHARED_DATA = Path(os.environ.get("SHARED", "../shared")) / "data"
WINTER = 1_768_176_000  # Monday 12 January 2026, 00:00 UTC
T = TypeVar("T")


def cpu_timed(work: Callable[[], T]) -> tuple[T, float]:
    """The result and its seconds of CPU, which other programs distort less than wall time."""
    start = time.process_time()
    return work(), time.process_time() - start


def verdict(holds: bool, *findings: str) -> int:
    """Print the last line, and return the exit status."""
    print(" | ".join(["PASS" if holds else "FAIL", *findings]))
    return 0 if holds else 1

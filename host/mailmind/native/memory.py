"""Gives memory back after a large job."""

import ctypes
import sys


def release_memory() -> None:
    """glibc keeps what large arrays have freed, which would stay with the host all day."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

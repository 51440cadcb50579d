"""Keep a long-running server's memory near what it uses. Only glibc's allocator needs this."""

import ctypes
import gc
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """By default each thread gets a heap of its own, which grows to the peak of any request that it has served."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release_freed_memory() -> None:
    """Loading a model frees hundreds of megabytes of scratch weights, which glibc keeps unless it is asked."""
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)

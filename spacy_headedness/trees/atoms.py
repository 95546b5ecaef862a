"""Find the distinct labels or words in a buffer without making an object for each."""

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints, intern

_SPACES = np.frombuffer(b" " * 8, "<u8")
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], "<u8")
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_MAX_SLOT_BITS = 16


def intern_atoms(data: bytes, starts: Ints, ends: Ints) -> tuple[list[str], Ints]:
    """Return the distinct strings among these stretches of UTF-8, and which each one is.

    A stretch holds no ASCII whitespace, and may be empty. Most fit into eight bytes,
    and are compared as one number.
    """
    eights = np.ndarray(len(data) + 1, "<u8", data + bytes(8), strides=(1,))
    is_long = ends - starts > 8
    masks = _MASKS[np.where(is_long, 0, ends - starts)]
    keys, ids = _distinct(eights[starts] & masks | _SPACES & ~masks)
    lines = np.full((len(keys), 9), ord("\n"), np.uint8)
    lines[:, :8] = keys.astype("<u8")[:, None].view(np.uint8)
    long = np.flatnonzero(is_long)
    stretches = map(slice, starts[long].tolist(), ends[long].tolist())
    distinct, long_ids = intern(list(map(data.__getitem__, stretches)))
    ids[long] = len(keys) + long_ids
    text = lines.tobytes().translate(None, b" ") + b"\n".join([*distinct, b""])
    strings = text.decode().split("\n")[:-1]
    if len(long) and (starts < ends).all():  # The empty string only stood in for the long ones.
        blank = strings.index("")
        del strings[blank]
        ids -= ids > blank
    return strings, ids


def _distinct(keys: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], Ints]:
    """As `np.unique` with its inverse, but in no order, and four times as fast.

    The keys go into a hash table, and only those that lose their slot are sorted.
    """
    bits = min(len(keys).bit_length() + 1, _MAX_SLOT_BITS)
    slots = (keys * _MIXER >> np.uint64(64 - bits)).astype(np.intp)
    table = np.zeros(1 << bits, np.uint64)
    table[slots] = keys
    taken = np.flatnonzero(table != 0)
    numbers = np.empty(len(table), np.intp)
    numbers[taken] = np.arange(len(taken))
    ids = numbers[slots]
    # A key of eight zero bytes looks like a free slot.
    lost = np.flatnonzero((table[slots] != keys) | (keys == 0))
    others, other_ids = np.unique(keys[lost], return_inverse=True)
    ids[lost] = len(taken) + other_ids
    return np.concatenate([table[taken], others]), ids

"""Counts and finds the bits of a mask. Compiled, each of these is one instruction: see bits.pxd."""


def only(code: int) -> int:
    """Return the mask with just this bit. In C, `1 << code` would stop at 32 bits."""
    return 1 << code


def count(mask: int) -> int:
    """Return how many bits are set."""
    return mask.bit_count()


def lowest(mask: int) -> int:
    """Return the code of the lowest bit. The mask must not be empty."""
    return (mask & -mask).bit_length() - 1


def words(buffer: bytearray) -> memoryview:
    """Return a buffer as an array of masks. In C it is a pointer, which the buffer must outlive."""
    return memoryview(buffer).cast("Q")

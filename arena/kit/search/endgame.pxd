cimport cython

from arena.durak cimport bits
from arena.durak.bits cimport Mask
from arena.durak.engine cimport Engine

cdef int _MOST_DEPTH, _UNKNOWN, _TRANSFER, _TAKE, _PASS
cdef Mask _CLUBS, _SPREAD, _WORD

@cython.final
cdef class _Findings:
    cdef bytearray tag_buffer, slot_buffer
    cdef unsigned char *tags
    cdef Mask *slots
    cdef int power, count

    @cython.locals(hashed=Mask, at=Mask, tag=Mask)
    cdef inline int get(self, Mask first, Mask second) noexcept
    @cython.locals(hashed=Mask, at=Mask)
    cdef inline void add(self, Mask first, Mask second, bint truth) noexcept
    @cython.locals(at=int, larger=_Findings)
    cdef _Findings enlarged(self)

@cython.final
cdef class _Level:
    cdef Engine engine
    cdef _Level below

@cython.final
cdef class Search:
    cdef readonly object rules
    cdef readonly int can_tie
    cdef object grant
    cdef int nodes_left, most_remembered
    cdef _Findings known

    @cython.locals(top=_Level, start=Engine)
    cpdef bint succeeds(self, Engine engine, int seat, bint tie) except -1
    @cython.locals(
        cards=Mask, transfers=Mask, plain=Mask, ours=Mask, theirs=Mask,
        at=int, mover_tie=int, stage=int, move=int, refusal=int, good=bint, after=_Level,
    )
    cdef bint _forces(self, _Level level, int seat, int tie, Mask skipped, int depth) except -1
    cdef inline int _remember(self, Mask ours, Mask theirs, bint good) except -1
    cdef inline int _count_node(self) except -1

cdef Mask _hash(Mask first, Mask second) noexcept
cdef int _steps(Engine after, int move) noexcept

cimport cython

from arena.durak cimport bits
from arena.durak.engine cimport Engine
from arena.kit cimport policies
from arena.kit.policies cimport Dice
from arena.kit.search.clues cimport Clues

@cython.final
cdef class Sampler:
    cdef Engine known
    cdef Dice dice
    cdef int unseen_count, swaps
    cdef int[36] unseen, holders
    cdef double[216] odds

    @cython.locals(clues=Clues, at=int)
    cdef int _weigh(self) except -1
    cdef Engine blank(self)
    @cython.locals(slot=int)
    cdef void deal(self, Engine engine) noexcept
    cdef inline void _try_swap(self, int one, int other) noexcept
    cdef inline void _swap(self, int one, int other) noexcept
    cpdef Engine guess(self)
    @cython.locals(codes=int[74], won=double[74], count=int, at=int)
    cpdef list shares_won(self, moves, int guesses, int policy)

cimport cython

from arena.durak cimport bits
from arena.durak.engine cimport Engine
from arena.kit cimport policies
from arena.kit.policies cimport Dice

@cython.final
cdef class Sampler:
    cdef Engine known
    cdef Dice dice
    cdef int unseen_count
    cdef int[36] unseen
    cdef int[6] wanted

    cdef Engine blank(self)
    @cython.locals(left=int)
    cdef void deal(self, Engine engine) noexcept
    cdef int _draw(self, int last) noexcept
    cpdef Engine guess(self)
    @cython.locals(codes=int[74], won=double[74], count=int, at=int)
    cpdef list shares_won(self, moves, int guesses, int policy)

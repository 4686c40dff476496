cimport cython

from arena.durak cimport bits
from arena.durak.bits cimport Mask
from arena.durak.engine cimport Engine

cdef int RANDOM, LOWEST, THRIFTY, _TRANSFER, _PASS, _LAST_REFILL
cdef Mask _WORD, _STEP, _FIRST_MIX, _SECOND_MIX, _CLUBS, _KINGS_AND_ACES

@cython.final
cdef class Dice:
    cdef Mask state

    @cython.locals(mixed=Mask)
    cpdef Mask word(self) noexcept
    cpdef int below(self, unsigned int count) noexcept
    cdef int card_of(self, Mask cards) noexcept

@cython.locals(trumps=Mask, cards=Mask)
cdef int choose(Engine engine, int policy, Dice dice) noexcept
cdef int _any_move(Engine engine, Dice dice) noexcept
cdef void finish(Engine engine, int policy, Dice dice) noexcept
@cython.locals(halves=int, other=int, ours=int, theirs=int)
cdef double share_won(Engine engine, int seat) noexcept

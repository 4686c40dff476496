cimport cython

from arena.durak cimport bits
from arena.durak.bits cimport Mask
from arena.durak.engine cimport Engine, beaters

cdef int PASS_CODE, TAKE_CODE, TRANSFER_CODE, DEFENDED, DISCARDED, DREW, PER_SEAT, PICKED_UP
cdef int HAND_SIZE, KINDS, TOOK, BEAT_DEARER, PASSED, ATTACKED_DEARER, FULL
cdef Mask ALL_CARDS, CLUBS
cdef double[8] _DOUBTS

@cython.final
cdef class Clues:
    cdef list events
    cdef unsigned char[720] weights
    cdef int[5] hidden
    cdef unsigned char[64] attacks
    cdef unsigned int attack_count, defence_count
    cdef Py_ssize_t read_count
    cdef Mask exposed, table, matching

    @cython.locals(event=int, at=int, seat=int)
    cdef int follow(self, Engine engine) except -1
    cdef int weight(self, int seat, int kind, int card) noexcept
    @cython.locals(kind=int, odds=double, is_trump=int)
    cdef double odds(self, int seat, int card, int trump_card) noexcept
    @cython.locals(at=int, share=int, allowed=Mask)
    cdef void _read(self, Engine engine, int seat, int what) noexcept
    cdef void _lay(self, int seat, int card) noexcept
    cdef void _note(self, int seat, int kind, Mask cards) noexcept

@cython.locals(plain=Mask, lower=Mask)
cdef Mask _cheaper(int card, int trump_card) noexcept

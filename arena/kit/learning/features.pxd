cimport cython

from arena.durak cimport bits
from arena.durak.bits cimport Mask
from arena.durak.engine cimport Engine
from arena.kit.search.clues cimport Clues

cdef int _CLUES, ACTIONS, FEATURES, MAX_PLAYERS, PASS_CODE, TAKE_CODE, TRANSFER_CODE
cdef Mask ALL_CARDS
cdef float[256] _FOURS

cdef int action_for(Engine engine, int move) noexcept
@cython.locals(at=int, step=int, is_seated=bint, hand=Mask, beaten=Mask, defences=Mask, to_beat=Mask, face_up=Mask, sets=Mask[8])
cdef void write_observation(Engine engine, int seat, float* out, Py_ssize_t start) noexcept
@cython.locals(action=int)
cdef void write_mask(Engine engine, signed char* out, Py_ssize_t start) noexcept

@cython.locals(engine=Engine, row=Py_ssize_t, seat=int)
cdef void write_turns(tuple engines, bint only_seat_0, float[::1] observations, signed char[::1] masks, long long[::1] seats) except *

@cython.locals(engine=Engine, row=Py_ssize_t, hidden=Py_ssize_t, seat=int, at=int, step=int)
cpdef void write_states(tuple engines, float[::1] states)
@cython.locals(engine=Engine, reader=Clues, row=Py_ssize_t, at=Py_ssize_t, kind=int, faced=int)
cpdef void write_clues(tuple engines, tuple readers, float[::1] clues)
cpdef void write_view(Engine engine, int seat, float[::1] observation, signed char[::1] mask)

@cython.locals(rank=Py_ssize_t, at=Py_ssize_t, fours=Py_ssize_t, four=Py_ssize_t)
cdef void _write_cards(Engine engine, Mask cards, float* out, Py_ssize_t start) noexcept
cdef void _check(bint fits) except *
cdef float* _floats(float[::1] buffer) noexcept
cdef signed char* _bytes(signed char[::1] buffer) noexcept

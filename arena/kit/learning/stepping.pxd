cimport cython

from arena.durak cimport bits
from arena.durak.bits cimport Mask
from arena.durak.engine cimport Engine
from arena.kit cimport policies
from arena.kit.learning cimport features
from arena.kit.policies cimport Dice

cdef int ACTIONS, HAND_SIZE, TAKE_CODE, _NOBODY
cdef Mask CLUBS

@cython.final
cdef class Tables:
    cdef readonly tuple engines
    cdef Dice dice
    cdef int opponent
    cdef bint skip_forced

    @cython.locals(engine=Engine)
    cpdef void deal(self)
    @cython.locals(engine=Engine, row=Py_ssize_t, seat=int)
    cpdef play(self, const long long[::1] actions, float[:, ::1] rewards, unsigned char[::1] ended)
    cpdef void observe(self, float[::1] observations, signed char[::1] masks, long long[::1] seats)
    cdef void _deal(self, Engine engine) noexcept
    cdef void _play_on(self, Engine engine) noexcept

# Other hot modules may call these. They check nothing.
@cython.locals(card=int, seat=int, hand=Mask, trumps=Mask)
cdef void deal(Engine engine, Dice dice) noexcept
cdef double reward(Engine engine, int seat) noexcept
cdef int move_for(Engine engine, int action) noexcept
@cython.locals(seat=int)
cpdef list rewards_of(Engine engine)

cdef bint _is_over(Engine engine) noexcept
cdef bint _is_forced(Engine engine) noexcept

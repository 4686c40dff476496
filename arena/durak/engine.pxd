cimport cython

from arena.durak cimport bits
from arena.durak.bits cimport Mask

cdef int CARDS, NOBODY, HAND_SIZE, MAX_PLAYERS, STALL_BOUTS, TRANSFER_CODE, TAKE_CODE, PASS_CODE
cdef int PER_SEAT, DEFENDED, DISCARDED, DREW, PICKED_UP, WENT_OUT
cdef Mask ALL_CARDS, CLUBS

cpdef Mask beaters(int card, int trump_card, bint any_suit) noexcept
cdef int _index(str what, object value, Py_ssize_t size) except -1

@cython.final
cdef class Engine:
    cdef readonly object rules
    cdef public list events
    cdef int players, max_attacks
    cdef bint teams, draws, transfer, throw_in_after_take, beat_any_suit

    cdef Mask[5] hands
    cdef unsigned char[5] places
    cdef unsigned char[40] stock, attacks, defences
    cdef readonly int stock_size, attack_count, defence_count, trump_card, idle_bouts, cap
    cdef readonly int attacker, defender, to_move, refusal
    cdef readonly Mask discards, exposed, table, matching, playable, transferable
    cdef readonly bint taking

    cdef void begin(self, int leader) noexcept
    cpdef bint is_over(self) noexcept
    cpdef bint allows(self, int move) noexcept
    cdef void apply(self, int move) noexcept
    cpdef void halt(self) noexcept
    cdef void become(self, Engine other) noexcept
    cpdef Engine copy(self)
    cpdef bint play(self, int move) noexcept

    cdef inline void _begin_bout(self, int attacker) noexcept
    cdef inline void _face(self, int attacker, int defender) noexcept
    cdef inline void _lay(self, int card) noexcept
    cdef inline void _clear_table(self) noexcept
    cdef inline void _ask(self, int seat, Mask playable, int refusal) noexcept
    cdef inline void _ask_defender(self) noexcept
    cdef inline void _ask_attackers(self, int passed) noexcept
    cdef inline void _end_bout(self) noexcept
    cdef inline void _refill(self, int seat) noexcept
    cdef inline bint _retire_empty_hands(self) noexcept
    cdef inline void _go_out(self, int seat, int place) noexcept
    cdef inline bint _ends_here(self) noexcept
    cdef inline void _finish(self) noexcept
    cdef inline void _log(self, int seat, int what) noexcept
    cdef inline int _after(self, int seat) noexcept
    cdef inline int _side(self, int seat) noexcept
    cdef inline int _next_in(self, int seat) noexcept
    cdef inline int _next_opponent(self, int seat) noexcept
    cdef inline int _drawer(self, int turn) noexcept
    @cython.locals(sides=Mask)
    cdef inline int _sides_in(self) noexcept
    cdef inline int _next_place(self) noexcept

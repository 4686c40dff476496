cimport cython

from arena.sdk.message cimport Message

cdef int TABLE_ID, LEGAL_MOVES, TRUMP_CARD
cdef dict ANSWERS, CARDS, MOVES_BY_MESSAGE
cdef object Move, TurnView, _new

@cython.final
cdef class Table:
    cdef public object bot
    cdef readonly object history
    cdef list _turns

    cpdef begin_round(self)
    @cython.locals(place=Py_ssize_t)
    cpdef view_of(self, Message turn, rules, deadline)

@cython.locals(table=Table)
cpdef Table table_of(Message message, dict tables)
@cython.locals(turn=Message)
cpdef list answer_in_turn(list turns, dict tables, make_bot, rules, deadline, clock, stop)

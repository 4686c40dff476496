cimport cython

from arena.durak.engine cimport Engine
from arena.referee.tables.turns cimport Teller, Writer

cdef dict MOVES_BY_FIELDS

@cython.final
cdef class Table:
    cdef readonly object id, meeting, series_number, series, round, prints, notes
    cdef readonly tuple entrants
    cdef readonly list played
    cdef readonly Engine engine
    cdef Teller _teller
    cdef list _seeds, _moves, _faults

    cpdef write_turn(self, Writer request)

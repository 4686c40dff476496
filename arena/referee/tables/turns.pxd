cimport cython

from arena.durak cimport bits
from arena.durak.bits cimport Mask
from arena.durak.engine cimport Engine

cdef int VARINT, SIZED, FIXED32, TRANSFER_CODE
cdef bytes _CARDS
cdef list _MOVES

# A method that gives nothing back still returns an int, since -1 is the quickest sign of an error.

@cython.final
cdef class Writer:
    cdef bytearray _room
    cdef Py_ssize_t _size

    cpdef bytes written(self)
    @cython.locals(byte=cython.uchar)
    cpdef int extend(self, bytes data) except -1
    cpdef int number(self, unsigned int field, size_t number) except -1
    cdef int fixed32(self, int field, unsigned int number) except -1
    cdef int numbers(self, int field, list numbers) except -1
    cdef int message(self, int field, bytes message) except -1
    cdef Py_ssize_t begin(self, int field) except -1
    cdef int end(self, Py_ssize_t start) except -1
    cdef int varint(self, size_t number) except -1
    cdef inline int _put(self, unsigned char byte) except -1

@cython.final
cdef class Teller:
    cdef Engine _engine
    cdef unsigned int _table_id, _round_number
    cdef list _score, _events
    cdef Py_ssize_t[5] _told

    cpdef int write_turn(self, Writer out, unsigned int seed) except -1
    cpdef list results(self, object places, list faulted, object series)
    cpdef int note_answer(self) except -1
    cdef int forget(self, int seat) except -1
    cdef int _whereabouts(self, Writer out, int seat) except -1
    cdef int _news(self, Writer out, int field, int seat) except -1

cdef int _moves(Writer out, int field, Mask cards, int first_code) except -1
cdef int _card_set(Writer out, int field, Mask cards) except -1
cdef int _pile(Writer out, int field, unsigned char* cards, int count) except -1

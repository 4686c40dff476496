cimport cython

from arena.durak cimport bits
from arena.durak.bits cimport Mask
from arena.durak.engine cimport Engine

cdef int VARINT, SIZED, FIXED32, TRANSFER_CODE
cdef bytes _CARDS
cdef list _MOVES

@cython.final
cdef class Teller:
    cdef Engine _engine
    cdef unsigned int _table_id, _round_number
    cdef list _score, _events
    cdef Py_ssize_t[5] _told

    cdef int write_turn(self, bytearray out, unsigned int seed) except -1
    cdef list results(self, object places, list faulted, object series)
    cdef int note_answer(self) except -1
    cdef int forget(self, int seat) except -1
    cdef int _whereabouts(self, bytearray out, int seat) except -1
    cdef int _news(self, bytearray out, int field, int seat) except -1

cdef int _moves(bytearray out, int field, Mask cards, int first_code) except -1
cdef int _card_set(bytearray out, int field, Mask cards) except -1
cdef int _pile(bytearray out, int field, unsigned char* cards, int count) except -1
cdef int _number(bytearray out, int field, size_t number) except -1
cdef int _fixed32(bytearray out, int field, unsigned int number) except -1
cdef int _numbers(bytearray out, int field, list numbers) except -1
cdef int _message(bytearray out, int field, bytes message) except -1
cdef Py_ssize_t _open(bytearray out, int field) except -1
cdef int _close(bytearray out, Py_ssize_t start) except -1
cdef int _varint(bytearray out, size_t number) except -1

cimport cython

ctypedef unsigned long long Number
ctypedef long long Place
ctypedef const unsigned char *Bytes

cdef unsigned int VARINT, FIXED64, DELIMITED, FIXED32, FIELDS
cdef Number LOW_32, LOW_64

@cython.final
cdef class Message:
    cdef readonly bytes data
    cdef Number[20] _values
    cdef Place[20] _starts, _ends
    cdef Place _at

    cpdef Number number(self, unsigned int field) except? 1000
    cpdef bint flag(self, unsigned int field) except -1
    cpdef list parts(self, unsigned int field)
    @cython.locals(data=bytes)
    cpdef list numbers(self, unsigned int field)

    cdef list _payloads(self, unsigned int field, unsigned int kinds)
    @cython.locals(data=Bytes, start=Place, payload=Place)
    @cython.locals(tag=Number, field=Number, kind=Number, value=Number)
    cdef int _scan(self, Place at, Place end, Number wanted, Number kinds, list found) except -1
    @cython.locals(value=Number, byte=Number, shift=int)
    cdef Number _varint(self, bytes data, Place at) except? 1000

cdef int _checked(unsigned int field) except -1
cdef bytes _encoded(Number number)

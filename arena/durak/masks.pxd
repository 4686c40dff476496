from arena.durak cimport bits
from arena.durak.bits cimport Mask

cpdef list codes_in(Mask mask)
cpdef tuple cards_in(Mask mask)

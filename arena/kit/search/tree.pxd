cimport cython
from libc cimport math

from arena.durak cimport bits
from arena.durak.bits cimport Mask
from arena.durak.engine cimport Engine
from arena.kit cimport policies
from arena.kit.policies cimport Dice
from arena.kit.search.sampler cimport Sampler

cdef int _MOST_NODES, _MOST_DEPTH, _TRANSFER, _TAKE
cdef double _CURIOSITY, _TRUST

# Nodes form no cycle, and the garbage collector's pauses could cost a bot its turn.
@cython.final
@cython.no_gc
cdef class _Node:
    cdef int move
    cdef long long offers, visits
    cdef double won
    cdef _Node child, sibling

cdef _Node _node(int move, _Node sibling)

@cython.final
cdef class Tree:
    cdef Sampler sampler
    cdef Engine engine
    cdef Dice dice
    cdef _Node root
    cdef int policy, size

    cpdef grow(self, int iterations)
    cdef int _check_made(self) except -1
    cdef void _descend(self, _Node parent, int depth)
    @cython.locals(cards=Mask, transfers=Mask, usual_is_new=bint, move=int, best=_Node, node=_Node)
    cdef _Node _select(self, _Node parent)

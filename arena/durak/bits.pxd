# Compiled modules use these in place of the functions in bits.py.

ctypedef unsigned long long Mask

cdef extern from *:
    """
    #define arena_only(code) (1ULL << (code))
    #define arena_words(buffer) ((unsigned long long *)PyByteArray_AS_STRING(buffer))
    #ifdef _MSC_VER
      #include <intrin.h>
      #define arena_count(mask) ((int)__popcnt64(mask))
      static int arena_lowest(unsigned long long mask) {
          unsigned long code;
          _BitScanForward64(&code, mask);
          return (int)code;
      }
    #else
      #define arena_count __builtin_popcountll
      #define arena_lowest __builtin_ctzll
    #endif
    """
    Mask only "arena_only" (int code) noexcept nogil
    int count "arena_count" (Mask mask) noexcept nogil
    int lowest "arena_lowest" (Mask mask) noexcept nogil
    Mask *words "arena_words" (bytearray buffer) noexcept

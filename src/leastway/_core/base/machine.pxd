# What C compilers offer under different names: bit scans, wide loads, prefetching, a clock, locks.

cdef extern from *:
    """
    #if defined(_MSC_VER)
    #include <intrin.h>
    static __inline int lw_lowest_bit(unsigned long long word) {
        unsigned long at; _BitScanForward64(&at, word); return (int)at;
    }
    static __inline int lw_highest_bit(unsigned long long word) {
        unsigned long at; _BitScanReverse64(&at, word); return (int)at;
    }
    #define lw_prefetch(address) ((void)0)
    #else
    #define lw_lowest_bit(word) __builtin_ctzll(word)
    #define lw_highest_bit(word) (63 ^ __builtin_clzll(word))
    #define lw_prefetch(address) __builtin_prefetch(address)
    #endif

    #include <string.h>
    static CYTHON_INLINE unsigned long long lw_load_word(const void* first, const void* last) {
        unsigned long long word;
        (void)last;
        memcpy(&word, first, 8);
    #if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        word = __builtin_bswap64(word);
    #endif
        return word;
    }

    static CYTHON_INLINE unsigned long long lw_bits_of(double value) {
        unsigned long long bits;
        memcpy(&bits, &value, 8);
        return bits;
    }

    #if defined(_WIN32)
    __declspec(dllimport) unsigned long long __stdcall GetTickCount64(void);
    #define lw_seconds() (GetTickCount64() * 1e-3)
    #else
    #include <time.h>
    static inline double lw_seconds(void) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        return now.tv_sec + now.tv_nsec * 1e-9;
    }
    #endif
    """
    int lowest_bit "lw_lowest_bit"(unsigned long long word) noexcept nogil
    int highest_bit "lw_highest_bit"(unsigned long long word) noexcept nogil
    # Eight bytes, lowest first. Naming the last one too lets the checked build test both ends.
    unsigned long long load_word "lw_load_word"(const void* first, const void* last) noexcept nogil
    unsigned long long bits_of "lw_bits_of"(double value) noexcept nogil
    void prefetch "lw_prefetch"(const void* address) noexcept nogil
    double seconds "lw_seconds"() noexcept nogil

cdef extern from "<math.h>":
    const double INF "HUGE_VAL"
    double sqrt(double value) noexcept nogil
    double fabs(double value) noexcept nogil
    double floor(double value) noexcept nogil

cdef extern from "pythread.h" nogil:
    ctypedef void *Lock "PyThread_type_lock"
    Lock new_lock "PyThread_allocate_lock"() noexcept
    void free_lock "PyThread_free_lock"(Lock lock) noexcept
    void release "PyThread_release_lock"(Lock lock) noexcept

cdef extern from *:
    """
    #define lw_acquire(lock, patience) (PyThread_acquire_lock_timed(lock, patience, 0) == PY_LOCK_ACQUIRED)
    """
    # It waits so many microseconds at most, or with -1 for as long as it takes.
    bint acquire "lw_acquire"(Lock lock, long long patience) noexcept nogil

cdef extern from "Python.h":
    int check_signals "PyErr_CheckSignals"() except -1

cdef extern from *:
    """
    static CYTHON_INLINE long lw_small_int(PyObject *value) {
        int overflows;
        return PyLong_CheckExact(value) ? PyLong_AsLongAndOverflow(value, &overflows) : -1;
    }
    """
    # -1 for anything but a Python int that fits.
    long small_int "lw_small_int"(object value) noexcept

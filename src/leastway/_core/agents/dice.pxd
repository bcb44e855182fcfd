# Seeded random numbers, the same on every machine: a 64-bit congruential generator's high half.

cdef extern from *:
    """
    typedef struct { unsigned long long state; } lw_Dice;
    static CYTHON_INLINE int lw_roll(lw_Dice* dice, int sides) {
        dice->state = dice->state * 6364136223846793005ULL + 1442695040888963407ULL;
        return (int)((dice->state >> 32) * (unsigned long long)sides >> 32);
    }
    #define lw_roll_dice(dice, sides) lw_roll(&(dice), sides)
    """
    ctypedef struct Dice "lw_Dice":
        unsigned long long state
    # From 0 up to `sides`, which is left out. It changes the dice, so give it an attribute.
    int roll "lw_roll_dice"(Dice dice, int sides) noexcept nogil

// Sums of products that may overflow on the way to a result that is in range.
//
// Given: the type `result`.

// Products that are this much smaller add up without overflow.
#define SHRINK 0x1p-64f

// A sum, and the same times SHRINK, which stands in if the first has overflowed on the way.
typedef struct {
    result plain, shrunk;
} sum;

INLINE bool is_finite(result value) { return all(isfinite((real2)value)); }

// Nothing brings a NaN back.
INLINE bool is_lost(result value) { return all(isnan((real2)value)); }

INLINE result best(sum a) {
    return isfinite(a.plain) | isnan(a.shrunk) ? a.plain : a.shrunk * (1 / SHRINK);
}

// Running products of rows. Each has an exponent of its own, so that no product of a stretch from the
// middle of a row overflows or vanishes.
//
// Rows are cut into parts, tiles and runs as in `scan.cl`, with `lanes` work items to a row. If there
// are several parts, a first launch finds only their totals.
//
// Given: the type `number`, and RUN.

// The value mantissa * 2^exponent.
typedef struct {
    number mantissa;
#if SPOILS_PADDING && WORD_BITS == 32 && !COMPLEX_OPERAND
    int gap; // UNPADDED would misalign the exponent in memory
#endif
    long exponent;
} product;

#if COMPLEX_OPERAND
#define ONE ((real2)(1, 0))
#define TIMES(a, b) times(a, b)
#define SIZE(z) fmax(fabs((z).x), fabs((z).y))
#define SCALED(z, n) ((real2)(ldexp((z).x, n), ldexp((z).y, n)))
#else
#define ONE ((real)1)
#define TIMES(a, b) ((a) * (b))
#define SIZE(x) fabs(x)
#define SCALED(x, n) ldexp(x, n)
#endif

// With a mantissa near 1, unless the number is 0 or not finite.
INLINE product split(number x, long exponent) {
    real size = SIZE(x);
    int own = size > 0 && size < INFINITY ? ilogb(size) : 0;
    return (product){SCALED(x, -own), .exponent = exponent + own};
}

// The mantissa of a run's product stays far inside the range as it is.
INLINE product extend(product a, product b) {
    return (product){TIMES(a.mantissa, b.mantissa), .exponent = a.exponent + b.exponent};
}

INLINE product merge(product a, product b) {
    product both = extend(a, b);
    return split(both.mantissa, both.exponent);
}

INLINE number rounded(product a) {
    int exponent = (int)clamp(a.exponent, -4096L, 4096L);
    return SCALED(a.mantissa, exponent);
}

// Leaves for each work item the product of its own and those before it in its row.
INLINE void scan_lanes(local product *shared, product own, uint lanes) {
    uint item = get_local_id(0), lane = item & (lanes - 1);
    ROLLED for (uint back = 1; back < 2 * lanes; back *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        shared[item] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane >= back) own = merge(shared[item - back], own);
    }
}

// A gap after each run keeps the work items on different banks.
INLINE uint padded(uint at) {
    return at + at / RUN;
}

KERNEL running_product(ulong first_group, HOOK_PARAMETERS, global product *totals, ulong rows,
                       ulong cols, ulong row_lanes, ulong parts, ulong part_len, ulong only_totals) {
    local product shared[ITEMS];
    local number tile[ITEMS * (RUN + 1)];
    uint lanes = (uint)row_lanes, item = get_local_id(0), lane = item & (lanes - 1);
    uint part = GROUP % (uint)parts, last = item | (lanes - 1);
    ulong row = (ulong)(GROUP / (uint)parts) * (ITEMS / lanes) + item / lanes;
    ulong col = part * part_len, end = min(cols, col + part_len);
    // Memory is visited with the lanes side by side, but each lane multiplies a run of its own.
    local number *run = tile + item * (RUN + 1), *line = run - lane * (RUN + 1);

    product carry = {ONE, 0};
    ROLLED for (uint earlier = lane; earlier < (only_totals ? 0 : part); earlier += lanes) {
        carry = merge(carry, totals[GROUP - part + earlier]);
    }
    scan_lanes(shared, carry, lanes);
    carry = shared[last];

    ROLLED for (; col < end; col += lanes * RUN) {
        ulong first = min(row, rows - 1) * cols + col;
        uint len = row < rows ? (uint)min(end - col, (ulong)lanes * RUN) : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        ROLLED for (uint at = lane; at < lanes * RUN; at += lanes) {
            line[padded(at)] = at < len ? READ(first, at) : ONE;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        product own = {ONE, 0};
        ROLLED for (uint k = 0; k < RUN; k++) own = extend(own, split(run[k], 0));
        scan_lanes(shared, split(own.mantissa, own.exponent), lanes);
        own = carry;
        if (lane > 0) own = merge(carry, shared[item - 1]);
        carry = merge(carry, shared[last]);

        ROLLED for (uint k = 0; k < (only_totals ? 0 : RUN); k++) {
            own = extend(own, split(run[k], 0));
            run[k] = rounded(own);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        ROLLED for (uint at = lane; at < (only_totals ? 0 : len); at += lanes) {
            WRITE(first, at, line[padded(at)]);
        }
    }
    if (only_totals && item == 0) totals[GROUP] = carry;
}

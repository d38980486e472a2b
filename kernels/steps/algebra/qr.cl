// Householder reflections on tiles of TILE_ROWS by BLOCK, which stay in registers. The items are SLICES
// by BLOCK, and each has every SLICES-th element of one column.
//
// A tile's rows come in blocks of BLOCK, which start `spacing` rows apart in A. Rows from `rows` on
// are zeros. The reflection I - tau·v·vᴴ number `j` of tile row `chunk` is row `chunk·count + j` of
// the matrix `vs`: TILE_ROWS numbers of v, slice by slice, and then the real tau.
//
// Given: BLOCK, which divides ITEMS; RUN, the rows of an item; and the flag FACTORS.

#define SLICES (ITEMS / BLOCK)
#define TILE_ROWS (SLICES * RUN)
// The rows that an item may have of the first block.
#define HEAD ((BLOCK + SLICES - 1) / SLICES)

// A smaller sum of squares may have lost digits to underflow. Beside a column whose greatest element
// was near 1, its terms are far below the last digit.
#if WORD_BITS == 32
#define LEAST_SQUARE 0x1p-90f
#else
#define LEAST_SQUARE 0x1p-900
#endif

INLINE long row_in_a(uint chunk, int i, uint slice, long spacing) {
    uint2 place = place_in_rows(i, SLICES, slice % SLICES, BLOCK);
    return ((long)chunk * (TILE_ROWS / BLOCK) + place.x) * spacing + place.y;
}

// This item's part of vᴴ·x. Four sums, since each must wait for its last term.
INLINE number part_of_dot(const number *v, const number *x) {
    number sums[4];
    EACH(n, 4) sums[n] = ZERO;
    EACH(i, RUN) sums[i % 4] = plus_product(sums[i % 4], CONJ(v[i]), x[i]);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

INLINE number total_of(local const number *partials, int col) {
    number sums[SLICES];
    EACH(slice, SLICES) sums[slice] = partials[slice * BLOCK + col];
    EACH(n, SLICES - 1) sums[(SLICES - 2 - n) / 2] += sums[SLICES - 1 - n];
    return sums[0];
}

#if FACTORS

typedef struct UNPADDED {
    number head, diagonal; // the first element of v, whose others are the column's; and that of R
    real tau;
} Reflection;

// For a column that starts with `first`, and whose other elements have this sum of squares.
INLINE Reflection reflection_of(number first, real rest) {
    if (rest < LEAST_SQUARE) return (Reflection){ZERO, first, 0};
    real square = squared(first) < LEAST_SQUARE ? 0 : squared(first);
#if COMPLEX_OPERAND
    real size = sqrt(square);
    number sign = size == 0 ? from_real(1) : first / size;
#else
    real size = square == 0 ? 0 : fabs(first), sign = square == 0 || first > 0 ? 1 : -1;
#endif
    real norm = sqrt(square + rest);
    return (Reflection){sign * (size + norm), -sign * norm, 1 / (norm * (size + norm))};
}

// Finds the reflections that make each tile of the `count` columns of A a triangle, and leaves that in
// the tile's first block.
KERNEL triangulate(ulong first_group, HOOK_PARAMETERS, MATRIX(a), MATRIX(vs), long rows,
                   long spacing, long count) {
    // Column j below the diagonal, and row j.
    local number tails[2][TILE_ROWS] __attribute__((aligned(16))), heads[2][BLOCK], partials[ITEMS];
    OPEN(a);
    OPEN(vs);
    int item = get_local_id(0), col = item % BLOCK, slice = item / BLOCK;
    number own[RUN];
    EACH(i, RUN) {
        long row = row_in_a(GROUP, i, slice, spacing);
        own[i] = row < rows && col < count ? get(a, row, col) : ZERO;
    }

    ROLLED for (int j = 0; j < (int)count; j++) {
        local number *tail = tails[j % 2] + slice * RUN, *head = heads[j % 2];
        if (col == j) EACH(i, RUN) tail[i] = i >= HEAD || i * SLICES + slice > j ? own[i] : ZERO;
        number first = ZERO;
        EACH(i, HEAD) first = i == j / SLICES ? own[i] : first;
        if (slice == j % SLICES) head[col] = first;
        barrier(CLK_LOCAL_MEM_FENCE);
        number v[RUN];
        EACH_START(i, RUN) take_some(v + i, tail + i, RUN);
        partials[item] = part_of_dot(v, own);
        barrier(CLK_LOCAL_MEM_FENCE);

        Reflection h = reflection_of(head[j], real_part(total_of(partials, j)));
        number along = h.tau * plus_product(total_of(partials, col), CONJ(h.head), head[col]);
        along = col > j ? along : ZERO;
        EACH_START(i, RUN) take_some(v + i, tail + i, RUN);
        EACH(i, RUN) {
            bool is_head = i < HEAD && i * SLICES + slice == j;
            own[i] = plus_product(own[i], is_head ? h.head : v[i], -along);
            own[i] = is_head && col == j ? h.diagonal : own[i];
        }
        for (int at = item; at < TILE_ROWS; at += ITEMS) {
            bool is_head = at == j % SLICES * RUN + j / SLICES;
            put(vs, GROUP * count + j, at, is_head ? h.head : tails[j % 2][at]);
        }
        if (item == 0) put(vs, GROUP * count + j, TILE_ROWS, from_real(h.tau));
    }

    EACH(i, HEAD) {
        long row = row_in_a(GROUP, i, slice, spacing);
        int within = i * SLICES + slice;
        if (within < BLOCK && row < rows && col < count) put(a, row, col, within <= col ? own[i] : ZERO);
    }
}

#else

// The numbers of a reflection that an item fetches.
#define SHARE ((TILE_ROWS + ITEMS - 1) / ITEMS)
#define EACH_SHARE(k, at) EACH(k, SHARE) for (int at = k * ITEMS + item; at < TILE_ROWS; at = TILE_ROWS)

// Applies the `count` reflections of each tile row to the `cols` columns of A.
KERNEL reflect(ulong first_group, HOOK_PARAMETERS, MATRIX(a), MATRIX(vs), long rows, long spacing,
               long count, long cols, long backwards) {
    // The next reflection is fetched while this one is applied, and the last may still be read.
    local number vectors[3][TILE_ROWS] __attribute__((aligned(16))), partials[2][ITEMS];
    OPEN(a);
    OPEN(vs);
    vs.right = 1;
    uint across = (cols + BLOCK - 1) / BLOCK, chunk = GROUP / across;
    int item = get_local_id(0), slice = item / BLOCK;
    long col = (long)(GROUP % across) * BLOCK + item % BLOCK;
    vs.first = place_of(vs, chunk * count + (backwards ? count - 1 : 0), 0);
    vs.down = backwards ? -vs.down : vs.down;
    number own[RUN];
    EACH(i, RUN) {
        long row = row_in_a(chunk, i, slice, spacing);
        own[i] = row < rows && col < cols ? *place_of(a, row, col) : ZERO;
    }
    EACH_SHARE(k, at) vectors[0][at] = *place_of(vs, 0, at);
    barrier(CLK_LOCAL_MEM_FENCE);

    ROLLED for (int n = 0; n < (int)count; n++) {
        number next[SHARE];
        EACH_SHARE(k, at) next[k] = *place_of(vs, min(n + 1, (int)count - 1), at);
        real tau = real_part(*place_of(vs, n, TILE_ROWS));
        local const number *shared = vectors[n % 3] + slice * RUN;
        number v[RUN];
        EACH_START(i, RUN) take_some(v + i, shared + i, RUN);
        partials[n % 2][item] = part_of_dot(v, own);
        EACH_SHARE(k, at) vectors[(n + 1) % 3][at] = next[k];
        barrier(CLK_LOCAL_MEM_FENCE);
        number along = tau * total_of(partials[n % 2], item % BLOCK);
        EACH_START(i, RUN) take_some(v + i, shared + i, RUN);
        EACH(i, RUN) own[i] = plus_product(own[i], v[i], -along);
    }

    AFRESH(spacing);
    EACH(i, RUN) {
        long row = row_in_a(chunk, i, slice, spacing);
        if (row < rows && col < cols) put(a, row, col, own[i]);
    }
}

#endif

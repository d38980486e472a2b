// Running sums of rows. Every sum carries its rounding error along, and is rounded once.
//
// A long row is cut into parts. `totals` sums each, and `scan` starts each part from the totals
// before it: no work-group waits for another, and the order of the additions is fixed.
//
// Given: the type `number`, RUN, and TOTALS to choose the kernel. ITEMS is a power of two.

typedef struct {
    number high, low;
} sum;

INLINE sum zero(void) {
    return (sum){(number)0, (number)0};
}

INLINE sum add(sum a, number term) {
    number high = a.high + term, taken = high - a.high;
    return (sum){high, a.low + ((a.high - (high - taken)) + (term - taken))};
}

INLINE sum merge(sum a, sum b) {
    a.low += b.low;
    return add(a, b.high);
}

// The error of a sum that is not finite is NaN, and means nothing.
INLINE number rounded(sum a) {
    return a.high + (isfinite(a.low) ? a.low : (number)0);
}

INLINE sum normalised(sum a) {
    number high = rounded(a);
    return (sum){high, a.low - (high - a.high)};
}

// Leaves running sums in `sums`, starting again every `lanes` work items.
INLINE void scan_items(local sum *sums, sum own, uint lanes) {
    uint item = get_local_id(0);
    sums[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint distance = 1; distance < lanes; distance *= 2) {
        if ((item & (lanes - 1)) >= distance) own = merge(sums[item - distance], own);
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#if TOTALS

KERNEL totals(global const number *restrict in, global sum *restrict out,
              ulong offset, ulong cols, ulong parts, ulong part_len) {
    local sum sums[ITEMS];
    uint item = get_local_id(0), group = get_group_id(0);
    ulong start = group % (uint)parts * part_len, end = min(cols, start + part_len);
    in += offset + group / (uint)parts * cols;

    sum own = zero();
    for (; start < end; start += ITEMS * RUN) {
        uint left = min(end - start, (ulong)ITEMS * RUN);
        number terms[RUN];
        #pragma unroll
        for (uint k = 0; k < RUN; k++) {
            uint at = k * ITEMS + item;
            terms[k] = at < left ? in[start + at] : (number)0;
        }
        #pragma unroll
        for (uint k = 0; k < RUN; k++) own = add(own, terms[k]);
        own = normalised(own);
    }
    scan_items(sums, own, ITEMS);
    if (item == 0) out[group] = sums[ITEMS - 1];
}

#else

// A gap after each run keeps the work items on different banks.
INLINE uint padded(uint at) {
    return at + at / RUN;
}

// `lanes` work items, a power of two, share a part. Several parts to a row need all of the group.
KERNEL scan(global const number *restrict in, global const sum *restrict totals,
            global number *restrict out, ulong offset, ulong rows, ulong cols, ulong parts,
            ulong part_len, ulong lanes_per_part) {
    local sum sums[ITEMS];
    local number tile[ITEMS * (RUN + 1)];
    uint item = get_local_id(0), group = get_group_id(0);
    uint lanes = lanes_per_part, lane = item & (lanes - 1), leader = item - lane;
    uint part = group % (uint)parts;
    ulong row = (ulong)(group / (uint)parts) * (ITEMS / lanes) + item / lanes;
    ulong start = part * part_len, end = min(cols, start + part_len);
    in += offset + min(row, rows - 1) * cols;
    out += min(row, rows - 1) * cols;

    sum carry = zero();
    for (uint before = item; before < part; before += ITEMS) {
        carry = merge(carry, totals[group - part + before]);
    }
    scan_items(sums, carry, part > 0 ? ITEMS : 1);
    carry = sums[ITEMS - 1];

    for (; start < end; start += lanes * RUN) {
        // Memory is visited with the lanes side by side, but each lane sums a run of its own.
        uint left = row < rows ? min(end - start, (ulong)lanes * RUN) : 0;
        number terms[RUN];
        #pragma unroll
        for (uint k = 0; k < RUN; k++) {
            uint at = k * lanes + lane;
            terms[k] = at < left ? in[start + at] : (number)0;
        }
        #pragma unroll
        for (uint k = 0; k < RUN; k++) tile[padded(leader * RUN + k * lanes + lane)] = terms[k];
        barrier(CLK_LOCAL_MEM_FENCE);

        local number *run = tile + item * (RUN + 1);
        sum own = zero();
        #pragma unroll
        for (uint k = 0; k < RUN; k++) own = add(own, run[k]);
        scan_items(sums, own, lanes);

        own = lane > 0 ? merge(carry, sums[item - 1]) : carry;
        carry = normalised(merge(carry, sums[leader + lanes - 1]));
        #pragma unroll
        for (uint k = 0; k < RUN; k++) {
            own = add(own, run[k]);
            run[k] = rounded(own);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        #pragma unroll
        for (uint k = 0; k < RUN; k++) {
            uint at = k * lanes + lane;
            if (at < left) out[start + at] = tile[padded(leader * RUN + at)];
        }
    }
}

#endif

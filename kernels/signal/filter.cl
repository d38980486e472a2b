// FIR filters, summed directly.
//
// Every `factor`-th tap meets every `factor`-th sample. With those gathered in local memory, a
// decimating filter is a sum of plain ones, and a work item slides along them in registers.
//
// Given: the types `number` (a sample), `tap` and `result`, PRODUCT(tap, sample), RUN (odd, which
// keeps the work items on different banks) and CHUNK.

#define TILE (ITEMS * RUN)

INLINE bool has_nan(result value) {
    real2 parts = (real2)(value);
    return isnan(parts.x) || isnan(parts.y);
}

KERNEL filter(global const number *restrict in, global const tap *restrict taps,
              global result *restrict out, ulong skipped, ulong offset, ulong taps_offset,
              long cols, long tap_count, long first, long factor, long outputs) {
    local number window[TILE + CHUNK + RUN];
    local tap weights[CHUNK];
    local result results[TILE];
    uint item = get_local_id(0);
    long group = skipped + get_group_id(0), tiles = (outputs + TILE - 1) / TILE;
    long start = group % tiles * TILE;
    uint count = min(outputs - start, (long)TILE);
    in += offset + group / tiles * cols;
    out += group / tiles * outputs + start;
    taps += taps_offset;

    // Only these taps meet a sample in this tile.
    long newest = first + start * factor;
    long begin = max(newest - cols + 1, 0L);
    long end = min(tap_count, newest + (count - 1) * factor + 1);

    result sums[RUN];
    #pragma unroll
    for (uint i = 0; i < RUN; i++) sums[i] = 0;
    for (long phase = begin; phase < min(end, begin + factor); phase++) {
        // Chunks are summed apart from each other, which keeps a long filter accurate.
        for (long lowest = phase; lowest < end; lowest += CHUNK * factor) {
            uint used = min((end - lowest + factor - 1) / factor, (long)CHUNK);
            long highest = lowest + (used - 1) * factor;
            for (uint k = item; k < used; k += ITEMS) weights[k] = taps[highest - k * factor];
            #pragma unroll
            for (uint k = 0; k < (TILE + CHUNK + ITEMS - 1) / ITEMS; k++) {
                uint slot = k * ITEMS + item;
                ulong at = newest - highest + slot * factor;
                if (slot < count + used - 1) window[slot] = at < (ulong)cols ? in[at] : (number)0;
            }
            barrier(CLK_LOCAL_MEM_FENCE);

            local number *own = window + item * RUN;
            number near[2 * RUN - 1];
            result partial[RUN];
            #pragma unroll
            for (uint i = 0; i < RUN; i++) partial[i] = 0;
            #pragma unroll
            for (uint i = 0; i < RUN - 1; i++) near[RUN + i] = own[i];
            for (uint k = 0; k < used; k += RUN) {
                #pragma unroll
                for (uint i = 0; i < 2 * RUN - 1; i++) {
                    near[i] = i < RUN - 1 ? near[(RUN + i) % (2 * RUN - 1)] : own[k + i];
                }
                #pragma unroll
                for (uint u = 0; u < RUN; u++) {
                    if (k + u >= used) continue;
                    tap weight = weights[k + u];
                    #pragma unroll
                    for (uint i = 0; i < RUN; i++) partial[i] += PRODUCT(weight, near[u + i]);
                }
            }
            #pragma unroll
            for (uint i = 0; i < RUN; i++) sums[i] += partial[i];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }

    #pragma unroll
    for (uint i = 0; i < RUN; i++) results[item * RUN + i] = sums[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = item; j < count; j += ITEMS) {
        result sum = results[j];
        long at = newest + j * factor, low = max(at - cols + 1, 0L), high = min(tap_count, at + 1);
        // Summed again without the zeros beyond the ends, which an infinite tap makes NaN.
        if (has_nan(sum) && high - low < tap_count) {
            sum = 0;
            for (long k = low; k < high; k++) sum += PRODUCT(taps[k], in[at - k]);
        }
        out[j] = sum;
    }
}

// FIR filters, summed directly.
//
// A launch takes `slice` of the taps that meet a sample, after the `skipped` that earlier launches
// took. Their sums are `carried` until the one that `is_last`.
//
// Given: the types `number` (a sample), `tap` and `result`, ADD_PRODUCT(sum, tap, sample), RUN (odd,
// which keeps the work items on different banks), CHUNK, and the flag SHORT_ROWS.

#define TILE (ITEMS * RUN)

// Output `at` of the row that starts at position `row`, from the taps `low` to `high`, one product
// after the other. It never touches the zeros beyond the ends, which an infinite tap makes NaN.
INLINE sum sum_in_turn(HOOK_PARAMETERS, global const tap *taps, ulong row, long cols, long at,
                       long low, long high) {
    low = max(low, at - cols + 1);
    high = min(high, at + 1);
    result plain;
    for (real scale = 1;; scale = SHRINK) {
        result total = 0;
        for (long chunk = low; chunk < high && !is_lost(total); chunk += CHUNK) {
            result partial = 0;
            for (int k = 0; k < (int)min(high - chunk, (long)CHUNK); k++) {
                number sample = READ(row + at - chunk, -k);
                partial = ADD_PRODUCT(partial, taps[chunk + k] * scale, sample);
            }
            total += partial;
        }
        if (scale != 1) return (sum){plain, total};
        plain = total;
        if (is_finite(plain)) return (sum){plain, plain * SHRINK};
    }
}

// Hands the sum of this launch's taps on to the next launch, or to the output.
INLINE void finish(HOOK_PARAMETERS, global sum *carried, ulong position, sum own, long skipped,
                   bool is_last) {
    if (skipped > 0) {
        own.plain += carried[position].plain;
        own.shrunk += carried[position].shrunk;
    }
    if (is_last) {
        WRITE(position, 0, best(own));
    } else {
        carried[position] = own;
    }
}

KERNEL filter(ulong first_group, HOOK_PARAMETERS, global const tap *restrict taps, ulong taps_offset,
              global sum *restrict carried, long rows, long cols, long tap_count, long first,
              long factor, long outputs, long skipped, long slice, ulong is_last) {
    uint item = get_local_id(0);
    taps += taps_offset;

#if SHORT_ROWS
    // An output to a work item.
    ulong position = (ulong)GROUP * ITEMS + item, row = position / outputs;
    if (row >= rows) return;
    long at = first + (position - row * outputs) * factor;
    long begin = max(at - cols + 1, 0L) + skipped, end = min(tap_count, begin + slice);
    sum own = sum_in_turn(HOOKS, taps, row * cols, cols, at, begin, end);
    finish(HOOKS, carried, position, own, skipped, is_last);
#else
    // Every `factor`-th tap meets every `factor`-th sample. With those gathered in local memory, a
    // decimating filter is a sum of plain ones, and a work item slides along them in registers.
    local number window[TILE + CHUNK + RUN];
    local tap weights[CHUNK];
    local result results[TILE];
    uint tiles = (outputs + TILE - 1) / TILE;
    long row = GROUP / tiles, start = (long)(GROUP % tiles) * TILE;
    uint count = min(outputs - start, (long)TILE);

    long newest = first + start * factor;
    long begin = max(newest - cols + 1, 0L) + skipped;
    long end = min(min(tap_count, newest + (count - 1) * factor + 1), begin + slice);

    result sums[RUN];
    UNROLLED for (uint i = 0; i < RUN; i++) sums[i] = 0;
    for (long phase = begin; phase < min(end, begin + factor); phase++) {
        // Chunks are summed apart from each other, which keeps a long filter accurate.
        for (long lowest = phase; lowest < end; lowest += CHUNK * factor) {
            uint used = min((end - lowest + factor - 1) / factor, (long)CHUNK);
            long highest = lowest + (used - 1) * factor;
            for (uint k = item; k < used; k += ITEMS) weights[k] = taps[highest - k * factor];
            UNROLLED for (uint k = 0; k < (TILE + CHUNK + ITEMS - 1) / ITEMS; k++) {
                uint slot = k * ITEMS + item;
                ulong at = newest - highest + slot * factor;
                if (slot < count + used - 1) {
                    window[slot] = at < (ulong)cols ? READ(row * cols, at) : (number)0;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);

            local number *own = window + item * RUN;
            number near[2 * RUN - 1];
            result partial[RUN];
            UNROLLED for (uint i = 0; i < RUN; i++) partial[i] = 0;
            UNROLLED for (uint i = 0; i < RUN - 1; i++) near[RUN + i] = own[i];
            for (uint k = 0; k < used; k += RUN) {
                UNROLLED for (uint i = 0; i < 2 * RUN - 1; i++) {
                    near[i] = i < RUN - 1 ? near[(RUN + i) % (2 * RUN - 1)] : own[k + i];
                }
                UNROLLED for (uint u = 0; u < RUN; u++) {
                    if (k + u >= used) continue;
                    tap weight = weights[k + u];
                    UNROLLED for (uint i = 0; i < RUN; i++) {
                        partial[i] = ADD_PRODUCT(partial[i], weight, near[u + i]);
                    }
                }
            }
            UNROLLED for (uint i = 0; i < RUN; i++) sums[i] += partial[i];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }

    UNROLLED for (uint i = 0; i < RUN; i++) results[item * RUN + i] = sums[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = item; j < count; j += ITEMS) {
        sum own = {results[j], results[j] * SHRINK};
        if (!is_finite(own.plain)) {
            own = sum_in_turn(HOOKS, taps, row * cols, cols, newest + j * factor, begin, end);
        }
        finish(HOOKS, carried, row * outputs + start + j, own, skipped, is_last);
    }
#endif
}

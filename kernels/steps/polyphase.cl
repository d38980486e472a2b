// A filter between two sample rates, with an output to a work item.
//
// Given: the type `number`.

INLINE number dot_product(HOOK_PARAMETERS, global const real *phase, real scale, long start, int begin,
                          int end) {
    number total = 0;
    for (int k = begin; k < end; k++) total = fma((number)(phase[k] * scale), READ(start, k), total);
    return total;
}

KERNEL polyphase(ulong first_group, HOOK_PARAMETERS, global const real *restrict phases,
                 ulong phases_offset, ulong rows, long cols, long taps, ulong up, ulong down,
                 ulong first, ulong outputs) {
    ulong position = (ulong)GROUP * ITEMS + get_local_id(0), row = position / outputs;
    if (row >= rows) return;
    ulong time = first + (position - row * outputs) * down, newest = time / up;
    phases += phases_offset + (time - newest * up) * taps;

    long oldest = (long)newest - (taps - 1);
    int begin = max(-oldest, 0L), end = clamp(cols - oldest, 0L, taps);
    number total = dot_product(HOOKS, phases, 1, row * cols + oldest, begin, end);
    if (!is_finite(total)) {
        total = best((sum){total, dot_product(HOOKS, phases, SHRINK, row * cols + oldest, begin, end)});
    }
    WRITE(position, 0, total);
}

// The product of a matrix and a column, or with `sums_only` the sums of the matrix's rows.
//
// An item reads pieces: along its row if the matrix lies ALONG_K, and else across a *strip* of rows.
// A work-group takes `together` strips, and one part of k. Result `n` goes to C as its element number
// `n`, where it has rows of `cols`. Those of the next part follow.
//
// Given: the flag ALONG_K, and the number of pieces in FLIGHT in an item.

#define STRIP (ALONG_K ? 1 : PIECE_LEN)
#define PIECE_DEPTH (ALONG_K ? PIECE_LEN : 1)

KERNEL matvec(ulong first_group, HOOK_PARAMETERS, MATRIX(a), MATRIX(x), MATRIX(c), long rows,
              long cols, long inner, long part_len, long sink, long together, long sums_only) {
    local number partials[STRIP][ITEMS];
    OPEN(a);
    OPEN(x);
    OPEN(c);
    // Neighbouring items read neighbouring pieces.
    uint item = get_local_id(0), strips = together, slices = ITEMS / strips;
    uint strip = ALONG_K ? item / slices : item % strips;
    uint slice = ALONG_K ? item % slices : item / strips;
    uint down = (rows + strips * STRIP - 1) / (strips * STRIP), part = GROUP / down;
    long top = (long)(GROUP % down) * strips * STRIP, begin = part * part_len;
    int own_top = strip * STRIP, height = min(rows - top, (long)strips * STRIP);
    int len = own_top < height ? min(inner - begin, part_len) : 0, stride = slices * PIECE_DEPTH;
    a.first = place_of(a, top + own_top, begin);
    x.first = place_of(x, begin, 0);
    long along = ALONG_K ? 1 : a.right;
    bool is_aligned = starts_piece(a.first) && own_top + STRIP <= height && !sums_only
        && (ALONG_K ? starts_piece(x.first) && x.down == 1 : along % PIECE_LEN == 0);

    number sums[STRIP];
    EACH(i, STRIP) sums[i] = ZERO;
    ROLLED for (int first = slice * PIECE_DEPTH; first < len; first += FLIGHT * stride) {
        number of_a[FLIGHT][PIECE_LEN], of_x[FLIGHT][PIECE_LEN];
        if (is_aligned && first + (FLIGHT - 1) * stride + PIECE_DEPTH <= len) {
            EACH(n, FLIGHT) {
                int k = first + n * stride;
                load_piece(of_a[n], a.first + k * along);
                if (ALONG_K) load_piece(of_x[n], x.first + k);
                if (!ALONG_K) of_x[n][0] = x.first[k * x.down];
            }
        } else {
            EACH(n, FLIGHT) {
                int k = first + n * stride, left = min(len - k, PIECE_DEPTH);
                int count = ALONG_K || left <= 0 ? left : height - own_top;
                load_some(of_a[n], a.first + k * along, 1, count);
                load_some(of_x[n], x.first + k * x.down, x.down, sums_only ? 0 : left);
            }
        }
        EACH(n, FLIGHT) EACH(at, PIECE_LEN) {
            number term = conj_if(a.conjugates, of_a[n][at]), *sum = sums + at % STRIP;
            number weight = conj_if(x.conjugates, of_x[n][at % PIECE_DEPTH]);
            *sum = sums_only ? *sum + term : plus_product(*sum, term, weight);
        }
    }

    // Few rounds, since each ends in a barrier.
    uint apart = ALONG_K ? 1 : strips;
    ROLLED for (uint left = slices; left > 1; left = (left + 15) / 16) {
        uint stay = (left + 15) / 16;
        if (slice >= stay && slice < left) EACH(i, STRIP) partials[i][item] = sums[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint other = stay; slice < stay && other < left; other += stay) {
            EACH(i, STRIP) sums[i] += partials[i][item + other * apart];
        }
    }
    SOME(i, slice == 0 ? height - own_top : 0, STRIP) {
        long at = part * rows + top + own_top + i, row = at / cols, col = at % cols;
        deliver(HOOKS, c, sink, row, col, minuend(c, sink, row, col), sums[i]);
    }
}

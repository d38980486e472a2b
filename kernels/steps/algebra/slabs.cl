// The way of a product's factors through local memory, a *slab* of SLAB values of k at a time.
//
// A tile is cut into *seats*, DOWN by ACROSS, each of which has OWN_ROWS of its rows and OWN_COLS of its
// columns. Both are *lines* of their factor.

#define TILE_ROWS (DOWN * OWN_ROWS)
#define TILE_COLS (ACROSS * OWN_COLS)

typedef struct {
    int y, x, k; // the seats whose lines an item reads, and at which k of a step
    int result_x; // the first of the SHARERS seats across whose sums it has
} Seat;

// The line that is the `n`-th of the `own` that one of so many `seats` has. They come in pieces.
INLINE int line_of(int seat, int seats, int n, int own) {
    int together = own < PIECE_LEN ? own : PIECE_LEN;
    return (n / together * seats + seat) * together + n % together;
}

// A slab has a row for each k. The gaps keep on different banks both four rows that follow one another,
// and the rows at which the pieces of a line start.
#define ROW_OF(k, lines) ((k) * (lines) + ((k) + (k) / 4) * 2 * PIECE_LEN)

#define PIECES(lines) ((lines) * SLAB / PIECE_LEN)
#define OWN_PIECES(lines) ((PIECES(lines) + ITEMS - 1) / ITEMS)

// What a tile needs of one factor: `count` lines, of which `lines` exist.
typedef struct UNPADDED {
    global const number *next; // this item's first piece of the next slab
    long pitch;
    int count, lines;
    int whole_len; // up to this k, each piece is aligned, and exists wholly or not at all
    bool along_k, conjugates;
} Factor;

// Where the `n`-th piece of an item starts in the slab, as that lies in global memory.
INLINE int2 start_of(Factor f, int n, uint item) {
    return as_int2(place_in_rows(n, ITEMS * PIECE_LEN, item * PIECE_LEN, f.along_k ? SLAB : f.count));
}

INLINE Factor factor_from(Matrix m, long line, long k, long all, int len, int count, bool along_k) {
    Factor f = {place_of(m, line, k), along_k ? m.down : m.right, count, min(all - line, (long)count)};
    bool is_aligned = starts_piece(f.next) && f.pitch % PIECE_LEN == 0;
    f.whole_len = is_aligned && (along_k || f.lines % PIECE_LEN == 0) ? len : 0;
    f.along_k = along_k, f.conjugates = m.conjugates;
    int2 start = start_of(f, 0, get_local_id(0));
    f.next += start.x * f.pitch + start.y;
    return f;
}

#define EACH_PIECE(n, f)                                            \
    SOME(n, OWN_PIECES(f.count), OWN_PIECES(TILE_ROWS + TILE_COLS)) \
    if (PIECES(f.count) % ITEMS == 0 || n * ITEMS + get_local_id(0) < PIECES(f.count))

// Of the slab at `k` of `len`. Both factors have zeros beyond, so no NaN comes of them.
// What is in a line that does not exist reaches no result.
INLINE Factor fetch(number own[][PIECE_LEN], Factor f, int k, int len) {
#define SOURCE(n) (f.next + start_of(f, n, 0).x * f.pitch + start_of(f, n, 0).y)
    int2 room = f.along_k ? (int2)(f.lines, len - k) : (int2)(len - k, f.lines);
    room -= start_of(f, 0, get_local_id(0));
    if (k + SLAB <= f.whole_len) {
        EACH_PIECE(n, f) {
            int2 left = room - start_of(f, n, 0);
            if ((f.along_k ? left.x : left.y) > 0) load_piece(own[n], SOURCE(n));
        }
    } else {
        EACH_PIECE(n, f) {
            int2 left = room - start_of(f, n, 0);
            load_some(own[n], SOURCE(n), 1, left.x > 0 ? left.y : 0);
        }
    }
    f.next += f.along_k ? SLAB : SLAB * f.pitch;
    return f;
}

INLINE void stage(local number *slab, number own[][PIECE_LEN], Factor f) {
    EACH_PIECE(n, f) {
        int2 start = start_of(f, n, get_local_id(0));
        start = f.along_k ? start : start.yx;
        local number *first = slab + ROW_OF(start.y, f.count) + start.x;
        EACH(at, PIECE_LEN) own[n][at] = conj_if(f.conjugates, own[n][at]);
        if (f.along_k) EACH(at, PIECE_LEN) first[ROW_OF(at, f.count)] = own[n][at];
        if (!f.along_k) give_some(first, own[n], PIECE_LEN);
    }
}

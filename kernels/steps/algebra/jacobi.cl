// One turn of a sweep of one-sided Jacobi rotations, in double precision.
//
// A work-group keeps two *teams* of TEAM rows in registers, and makes each row of one orthogonal to each
// row of the other. Over the turns of a sweep, any two rows meet. `skew` has an element for each row,
// and some of those become 1 if a pair was *skew* when it met.
//
// Given: TEAM, a power of two; and RUN, the elements that an item has of a row.

// A pair that is this orthogonal is left alone, since rounding would only make it as bad again.
#define LEAST_COSINE DBL_EPSILON
// So is a row this short. The matrix has an element near 1, and so it is all rounding.
#define LEAST_LENGTH (DBL_EPSILON / 16)

// Rounding alone seldom leaves a greater one.
#define SKEW_COSINE (4 * DBL_EPSILON)

// The items that add up the terms of one sum.
#define ADDERS 16

// x loses `shortfall·x + sine·y`. A cosine near 1 would lose the digits that keep its length.
typedef struct UNPADDED {
    number sine;
    real shortfall;
} Rotation;

// The first turns split neighbouring rows by each bit of their numbers. The others are a round robin of
// so many `teams`, of which the last stays in its place.
INLINE long row_in(int side, int member, uint group, uint turn, uint teams) {
    uint bits = 31 - clz(TEAM), others = teams - 1;
    if (turn < bits) {
        uint low = member & ((1 << turn) - 1);
        return (long)group * 2 * TEAM + ((member - low) * 2 + (side << turn) + low);
    }
    uint team = (turn - bits + (side ? others - group : group)) % others;
    return (long)(side && group == 0 ? others : team) * TEAM + member;
}

// Leaves each of the TEAM sums as ADDERS parts.
INLINE void add_up(local number terms[][ITEMS], local number parts[][ADDERS]) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int at = get_local_id(0); at < TEAM * ADDERS; at += ITEMS) {
        number sum = ZERO;
        EACH(n, (ITEMS + ADDERS - 1) / ADDERS) {
            if (n * ADDERS + at % ADDERS < ITEMS) sum += terms[at / ADDERS][n * ADDERS + at % ADDERS];
        }
        parts[at / ADDERS][at % ADDERS] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE number total_of(local const number *parts) {
    number sums[ADDERS];
    EACH(n, ADDERS) sums[n] = parts[n];
    EACH(n, ADDERS - 1) sums[(ADDERS - 2 - n) / 2] += sums[ADDERS - 1 - n];
    return sums[0];
}

// For rows with this dot product. Their squared lengths become what they will be after it.
INLINE Rotation rotation_of(number dot, local real *x, local real *y, local int *was_skew) {
    real square = squared(dot), lengths = *x * *y, half_gap = (*y - *x) / 2;
    if (fmin(*x, *y) < LEAST_LENGTH * LEAST_LENGTH || square <= LEAST_COSINE * LEAST_COSINE * lengths) {
        return (Rotation){ZERO, 0};
    }
    *was_skew |= square > SKEW_COSINE * SKEW_COSINE * lengths;
    // From the double angle. All items wait for this, so it has few roots and divisions.
    real over_radius = copysign(rsqrt(fma(half_gap, half_gap, square)) / 2, half_gap);
    real cosine_squared = fma(half_gap, over_radius, 0.5), secant = rsqrt(cosine_squared);
    real factor = over_radius * secant, moved = factor * secant * square;
    *x -= moved, *y += moved;
    return (Rotation){factor * dot, factor * factor * square / fma(cosine_squared, secant, 1.0)};
}

KERNEL rotate_rows(ulong first_group, HOOK_PARAMETERS, MATRIX(a), MATRIX(skew), long rows, long cols,
                   long teams, long turn) {
    local number terms[TEAM][ITEMS], parts[TEAM][ADDERS];
    local real squares[2][TEAM];
    local int were_skew[TEAM];
    local Rotation rotations[TEAM];
    OPEN(a);
    OPEN(skew);
    a.right = 1;
    int item = get_local_id(0);
#define EACH_MEMBER(m) for (int m = item; m < TEAM; m += ITEMS)

    number own[2][TEAM][RUN];
    EACH(side, 2) EACH(m, TEAM) {
        long row = row_in(side, m, GROUP, turn, teams);
        int left = row < rows ? (int)cols - item : 0;
        EACH(i, RUN) own[side][m][i] = i * ITEMS < left ? place_of(a, row, item)[i * ITEMS] : ZERO;
    }
    EACH(side, 2) {
        EACH(m, TEAM) {
            real sum = 0;
            EACH(i, RUN) sum += squared(own[side][m][i]);
            terms[m][item] = from_real(sum);
        }
        add_up(terms, parts);
        EACH_MEMBER(m) squares[side][m] = real_part(total_of(parts[m])), were_skew[m] = 0;
    }

    ROLLED for (int round = 0; round < TEAM; round++) {
        EACH(m, TEAM) {
            number sum = ZERO;
            EACH(i, RUN) sum = plus_product(sum, own[0][m][i], CONJ(own[1][m][i]));
            terms[m][item] = sum;
        }
        add_up(terms, parts);
        EACH_MEMBER(m) {
            local real *other = &squares[1][(m + round) % TEAM];
            rotations[m] = rotation_of(total_of(parts[m]), &squares[0][m], other, &were_skew[m]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // The second team moves on by one member, and at last is back where it was.
        EACH(i, RUN) {
            number moved[TEAM];
            EACH(m, TEAM) {
                Rotation r = rotations[m];
                number x = own[0][m][i], y = own[1][m][i];
                own[0][m][i] = x - plus_product(r.shortfall * x, r.sine, y);
                moved[(m + TEAM - 1) % TEAM] = y - plus_product(r.shortfall * y, -CONJ(r.sine), x);
            }
            EACH(m, TEAM) own[1][m][i] = moved[m];
        }
    }

    AFRESH(turn);
    EACH(side, 2) EACH(m, TEAM) {
        long row = row_in(side, m, GROUP, turn, teams);
        int left = row < rows ? (int)cols - item : 0;
        EACH(i, RUN) if (i * ITEMS < left) place_of(a, row, item)[i * ITEMS] = own[side][m][i];
    }
    EACH_MEMBER(m) EACH(side, 2) {
        long row = row_in(side, m, GROUP, turn, teams);
        if (row < rows && (turn == 0 || were_skew[m])) put(skew, 0, row, from_real(were_skew[m]));
    }
}

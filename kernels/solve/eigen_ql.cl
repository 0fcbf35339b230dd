/* The implicit QL method with Wilkinson's shift, for tridiagonal matrices of at most ORDER rows in local
 * memory. A team of LANES work-items has one matrix. Its first work-item chases the bulge, and then all
 * rotate their rows of the vectors. */
#include "solve/eigen_packs.cl"

#define TEAMS (THREADS / LANES)

/* LAPACK's limit on the sweeps, for each eigenvalue. */
#define MOST_SWEEPS 30

/* The packs of rows, from the one that has the row `from`, that a lane takes. */
#define EACH_PACK(row, from, n)                                                                              \
    for (int row = ((from) / SQUARE + thread_index() % LANES) * SQUARE; row < (n); row += LANES * SQUARE)
#define EACH_INDEX(i, n) for (int i = thread_index() % LANES; i < (n); i += LANES)

typedef struct team_room {
    element columns[ORDER][ORDER + SQUARE] __attribute__((aligned(sizeof(vector))));
    element v[ORDER], w[ORDER];
    real d[ORDER], e[ORDER], cosines[ORDER], sines[ORDER];
    int low, high; /* the rows of the last sweep, which are the same once all have converged */
} team_room;

/* The cosine and sine that turn (g, f) into (r, 0), and r. */
INLINE real4 rotation_of(real g, real f) {
    real shrink = 1;
    if (fast_fma(g, g, f * f) < LEAST_SQUARES) {
        shrink = sqrt(LEAST) * EPSILON;
        g /= shrink;
        f /= shrink;
        if (fast_fma(g, g, f * f) < LEAST_SQUARES)
            return (real4)(1, 0, g * shrink, 0);
    }
    const real r = sqrt(fast_fma(g, g, f * f));
    return (real4)(g / r, f / r, r * shrink, 0);
}

INLINE bool splits_after(local team_room *room, int i) {
    return fabs(room->e[i]) <= EPSILON / 4 * (fabs(room->d[i]) + fabs(room->d[i + 1]) + EPSILON);
}

/* One sweep over the first block that has not converged. */
INLINE void chase_bulge(local team_room *room, int n) {
    local real *const d = room->d, *const e = room->e;
    int low = room->low;
    while (low + 1 < n && splits_after(room, low))
        low++;
    int high = low;
    while (high + 1 < n && !splits_after(room, high))
        high++;
    room->low = low;
    room->high = high;
    if (low == high)
        return;
    real g = (d[low + 1] - d[low]) / (2 * e[low]), c = 1, s = 1, p = 0;
    g = d[high] - d[low] + e[low] / (g + copysign(sqrt(fast_fma(g, g, 1)), g));
    for (int i = high - 1; i >= low; i--) {
        const real b = c * e[i], lower = d[i + 1] - p;
        const real4 rotation = rotation_of(g, s * e[i]);
        room->cosines[i] = c = rotation.x;
        room->sines[i] = s = rotation.y;
        e[i + 1] = rotation.z;
        const real r = (d[i] - lower) * s + 2 * c * b;
        p = s * r;
        d[i + 1] = lower + p;
        g = c * r - b;
    }
    d[low] -= p;
    e[low] = g;
    e[high] = 0;
}

/* Leaves the eigenvalues in d, unsorted, and multiplies the first `rows` rows of `columns` by the
 * eigenvectors. Returns whether it converged. All teams of the group must call it. */
INLINE bool diagonalise(local team_room rooms[TEAMS], int n, int rows) {
    local team_room *const room = &rooms[thread_index() / LANES];
    const bool chases = thread_index() % LANES == 0;
    if (chases)
        room->low = room->high = 0;
    bool busy = true;
    for (int sweep = 0; sweep < MOST_SWEEPS * n && busy; sweep++) {
        sync_local();
        if (chases)
            chase_bulge(room, n);
        sync_local();
        busy = false;
        for (int team = 0; team < TEAMS; team++)
            busy |= rooms[team].low < rooms[team].high;
        const int low = room->low, high = room->high;
        EACH_PACK(row, 0, rows) {
            vector carried = PACK(local, &room->columns[high][row]);
            for (int i = high - 1; i >= low; i--) {
                const vector left = PACK(local, &room->columns[i][row]);
                PACK(local, &room->columns[i + 1][row]) = room->sines[i] * left + room->cosines[i] * carried;
                carried = room->cosines[i] * left - room->sines[i] * carried;
            }
            PACK(local, &room->columns[low][row]) = carried;
        }
    }
    sync_local();
    return room->low == room->high;
}

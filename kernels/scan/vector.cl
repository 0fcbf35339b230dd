/* A built-in operator on a CPU's vectors.
 * Settings: LANE, the type of a lane; COMBINED(), from scan/operator.cl. */
#define LANES 16

typedef JOIN(LANE, LANES) vector;
typedef vector loose_vector __attribute__((aligned(sizeof(LANE))));

INLINE vector combine_lanes(vector a, vector b) {
    return COMBINED(a, b);
}

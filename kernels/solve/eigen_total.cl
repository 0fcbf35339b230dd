/* total_of_group() of arch/warp.cl. Without shuffles, it takes two barriers here in place of eleven, over
 * which PoCL 3 would compile for minutes. */
#if CLNUM_PTX
#include "arch/warp.cl"
#else
#define LEADERS (THREADS < 16 ? THREADS : 16)

typedef struct group_exchange {
    state all[THREADS], of_leaders[LEADERS];
} group_exchange;

INLINE state total_of_states(local const state *states, int count, int stride) {
    state total = states[0];
    for (int i = 1; i < count; i++)
        total = join(total, states[i * stride]);
    return total;
}

INLINE state total_of_group(state value, local group_exchange *exchange) {
    const uint thread = thread_index();
    exchange->all[thread] = value;
    sync_local();
    if (thread < LEADERS)
        exchange->of_leaders[thread] = total_of_states(exchange->all + thread, THREADS / LEADERS, LEADERS);
    sync_local();
    return total_of_states(exchange->of_leaders, LEADERS, 1);
}
#endif

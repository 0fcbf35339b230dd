/* Eigenproblems that fit local memory: a team of work-items for each. */
#include "solve/eigen.h"

/* Orders share a program up to a power of two; on a CPU, where local memory is only cache, up to this. */
static constexpr size_t LEAST_ORDER = 4;
static constexpr size_t LEAST_CPU_ORDER = 64;

static size_t room_order(const cn_blas *blas, size_t order) {
    return cn_max(cn_power_above(order), blas->target->vector_cores ? LEAST_CPU_ORDER : LEAST_ORDER);
}

/* A bound on the size of a team_room. */
static size_t room_bytes(const cn_blas *blas, size_t order) {
    return (order + 1) * (order + cn_pack_rows(blas) + 6) * cn_types[blas->schedule->type].bytes;
}

size_t cn_most_team_order(const cn_solver *solver, size_t wish) {
    size_t order = solver->leaf ? solver->leaf : wish;
    while (order > 1 &&
           room_bytes(&solver->blas, room_order(&solver->blas, order)) > solver->blas.target->local_bytes)
        order = cn_power_above(order) / 2;
    return order;
}

clnum_status cn_schedule_teams(const cn_blas *blas, const char *kernel, const char *template_name,
                               size_t order, size_t count, cn_step **step) {
    const cn_target *target = blas->target;
    const size_t room = room_order(blas, order), lanes = cn_min(room, cn_usual_threads(target));
    /* Teams wait for each other, so a group has no more than fill a sub-group. */
    size_t teams = cn_max(1, cn_min(target->sub_group, cn_usual_threads(target)) / lanes);
    while (teams > 1 && teams * room_bytes(blas, room) > target->local_bytes)
        teams /= 2;
    cn_source source = cn_blas_source(blas, kernel, teams * lanes);
    cn_define(&source, "ORDER", room);
    cn_define(&source, "LANES", lanes);
    cn_include(&source, template_name);
    CN_TRY(cn_schedule_step(blas->schedule, source, cn_divide_up(count, teams), teams * lanes, step));
    cn_text_printf(&blas->schedule->description,
                   "launch %zu: %zu eigenproblems of order %zu in local memory, %zu in a group\n",
                   blas->schedule->step_count, count, order, teams);
    return CLNUM_OK;
}

clnum_status cn_schedule_small_syevd(const cn_blas *blas, cn_matrix a, clnum_triangle triangle, bool vectors,
                                     cn_place values, cn_place info) {
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_teams(blas, "eigen_small", "solve/eigen_small.cl", cn_rows(&a), cn_items(&a), &step));
    cn_pass_matrix(step, a);
    cn_pass_place(step, values);
    cn_pass_place(step, info);
    cn_pass_size(step, cn_items(&a));
    cn_pass_constant(step, (cl_int[4]){(cl_int)cn_rows(&a), triangle == CLNUM_UPPER, vectors},
                     sizeof(cl_int4));
    return CLNUM_OK;
}

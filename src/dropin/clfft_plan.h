/* A clFFT plan: its settings, and what was baked from them. */
#ifndef CN_CLFFT_PLAN_H
#define CN_CLFFT_PLAN_H

#include "dropin/clfft_callback.h"
#include "dropin/clfft_device.h"

#include <pthread.h>
#include <stdatomic.h>

/* The launches of one direction. The temporary buffer holds the transform's scratch, and then the stage. */
typedef struct cn_clfft_route {
    clnum_plan *transform;
    cn_clfft_pass passes[2]; /* a side that is not staged has no kernel */
    size_t stage_offsets[2]; /* in each side's elements */
    size_t temporary_bytes;
} cn_clfft_route;

typedef struct cn_clfft_bake {
    cn_clfft_device *device;
    bool is_device_guessed; /* no queue has named it */
    /* By direction, and by whether the output takes a detour through the stage. Made when first needed. */
    cn_clfft_route routes[2][2];
    cl_mem own_temporary;
    size_t own_bytes;
    cl_event latest_use; /* of any temporary buffer */
} cn_clfft_bake;

typedef struct cn_clfft_plan {
    clfftPlanHandle handle;
    atomic_size_t references;
    pthread_mutex_t lock;
    cl_context context;
    cn_clfft_settings settings;
    cn_clfft_callback callbacks[2];
    /* As the program sees it. `bake` outlasts a setter that changes nothing. */
    bool is_baked;
    cn_clfft_bake bake;
} cn_clfft_plan;

/* ---- clfft_table.c ---- */

clfftStatus cn_clfft_add_plan(cl_context context, const cn_clfft_settings *settings, clfftPlanHandle *handle);

/* A plan that another thread holds goes when that thread lets go. */
clfftStatus cn_clfft_remove_plan(clfftPlanHandle handle);
void cn_clfft_remove_plans(void);

/* Returns the plan locked, or null with the cause noted. */
cn_clfft_plan *cn_clfft_hold(clfftPlanHandle handle);
void cn_clfft_let_go(cn_clfft_plan *const *plan);

/* Declares `plan`, and holds it until the function returns. */
#define HOLD_PLAN(handle)                                                                                    \
    [[gnu::cleanup(cn_clfft_let_go)]] cn_clfft_plan *const plan = cn_clfft_hold(handle);                     \
    if (!plan)                                                                                               \
    return CLFFT_INVALID_PLAN

/* ---- clfft_accessors.c ---- */

clfftStatus cn_clfft_read_lengths(clfftDim dim, const size_t *lengths, cn_clfft_list *list);

/* ---- clfft_bake.c ---- */

void cn_clfft_set_dumping(bool is_dumping);

/* Checks the settings, and gives the plan the device of `queue`, unless it is baked for another. With a null
 * queue, guesses. */
clfftStatus cn_clfft_begin_baking(cn_clfft_plan *plan, cl_command_queue queue);

/* Makes bake.routes[direction][is_detour], unless it exists. */
clfftStatus cn_clfft_bake_route(cn_clfft_plan *plan, size_t direction, bool is_detour);

void cn_clfft_discard_bake(cn_clfft_plan *plan);

#endif

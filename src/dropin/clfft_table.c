/* The plans that exist, by handle. */
#include "dropin/clfft_plan.h"

#include <search.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static clfftPlanHandle latest_handle;

/* A plan starts with its handle, so either serves as a key. */
static int by_handle(const void *a, const void *b) {
    const clfftPlanHandle first = *(const clfftPlanHandle *)a, second = *(const clfftPlanHandle *)b;
    return (first > second) - (first < second);
}

static void release(void *held) {
    cn_clfft_plan *plan = held;
    if (--plan->references > 0)
        return;
    cn_clfft_discard_bake(plan);
    for (size_t side = CN_IN; side <= CN_OUT; side++) {
        free(plan->callbacks[side].name);
        free(plan->callbacks[side].source);
        clnum_buffer_release(plan->callbacks[side].user_data);
    }
    clReleaseContext(plan->context);
    pthread_mutex_destroy(&plan->lock);
    free(plan);
}

clfftStatus cn_clfft_add_plan(cl_context context, const cn_clfft_settings *settings,
                              clfftPlanHandle *handle) {
    if (!context)
        return FAIL(CLFFT_INVALID_CONTEXT, "the context is NULL");
    CHECK(OPENCL(clRetainContext, context));
    cn_clfft_plan *plan = malloc(sizeof *plan);
    if (!plan) {
        clReleaseContext(context);
        return FAIL(CLFFT_OUT_OF_HOST_MEMORY, "out of memory");
    }
    *plan = (cn_clfft_plan){
        .references = 1, .lock = PTHREAD_MUTEX_INITIALIZER, .context = context, .settings = *settings};
    pthread_mutex_lock(&lock);
    plan->handle = ++latest_handle;
    const bool is_added = tsearch(plan, &tree, by_handle);
    if (is_added)
        *handle = plan->handle;
    pthread_mutex_unlock(&lock);
    if (is_added)
        return CLFFT_SUCCESS;
    release(plan);
    return FAIL(CLFFT_OUT_OF_HOST_MEMORY, "out of memory");
}

/* The caller gets a reference: a new one, or that of the table. */
static cn_clfft_plan *take(clfftPlanHandle handle, bool removes) {
    pthread_mutex_lock(&lock);
    void *const *node = (void *const *)tfind(&handle, &tree, by_handle);
    cn_clfft_plan *plan = node ? *node : nullptr;
    if (plan && removes)
        tdelete(&handle, &tree, by_handle);
    else if (plan)
        plan->references++;
    pthread_mutex_unlock(&lock);
    if (!plan)
        cn_clfft_note_cause("no plan has the handle %zu", handle);
    return plan;
}

clfftStatus cn_clfft_remove_plan(clfftPlanHandle handle) {
    cn_clfft_plan *plan = take(handle, true);
    if (!plan)
        return CLFFT_INVALID_PLAN;
    release(plan);
    return CLFFT_SUCCESS;
}

void cn_clfft_remove_plans(void) {
    pthread_mutex_lock(&lock);
    void *removed = tree;
    tree = nullptr;
    pthread_mutex_unlock(&lock);
    tdestroy(removed, release);
}

cn_clfft_plan *cn_clfft_hold(clfftPlanHandle handle) {
    cn_clfft_plan *plan = take(handle, false);
    if (plan)
        pthread_mutex_lock(&plan->lock);
    return plan;
}

void cn_clfft_let_go(cn_clfft_plan *const *plan) {
    if (!*plan)
        return;
    pthread_mutex_unlock(&(*plan)->lock);
    release(*plan);
}

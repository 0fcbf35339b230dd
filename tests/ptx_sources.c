/* Writes the kernels that an H100 would get for some problems into the current folder, for ptx.sh. */
#include "problem/problem.h"
#include "runtime/schedule.h"

#include <stdio.h>

static const cn_target h100 = {CN_NVIDIA,
                               CLNUM_FP64_KHR,
                               .compute_units = 132,
                               .max_threads = 1024,
                               .local_bytes = 226 * CN_KIB,
                               .cache_bytes = 50 * CN_MIB,
                               .vector_bytes = 16,
                               .max_buffer_bytes = 16384 * CN_MIB,
                               .inline_ptx = true,
                               .groups_progress = true,
                               .fp64_matrix_units = true,
                               .bf16_matrix_units = true,
                               .registers = 256};

static clnum_status write_kernels(const char *text) {
    cn_problem problem;
    CN_TRY(cn_problem_parse(text, &problem));
    const cn_trial trial = problem.methods->trial(&problem);
    cn_schedule schedule;
    cn_schedule_init(&schedule);
    const clnum_status status = trial.methods->plan(&h100, &trial, &schedule);
    for (size_t i = 0; i < schedule.step_count && status == CLNUM_OK; i++) {
        const cn_source *source = &schedule.steps[i].source;
        char name[128];
        snprintf(name, sizeof name, "%s-%lx.cl", source->kernel,
                 cn_hash(source->text.data, source->text.length, 0));
        cn_text expanded = {};
        cn_source_expand(source->text.data, &expanded);
        FILE *file = fopen(name, "w");
        if (file) {
            fputs(cn_text_string(&expanded), file);
            fclose(file);
        }
        cn_text_free(&expanded);
    }
    cn_schedule_free(&schedule);
    return status;
}

int main(int count, char **problems) {
    for (int i = 1; i < count; i++)
        if (write_kernels(problems[i]) != CLNUM_OK) {
            puts(clnum_error_message());
            return 1;
        }
    return 0;
}

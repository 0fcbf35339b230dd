/* Times this library beside every peer that was found at configure time. */
#include "command.h"
#include "config.h"
#include "peers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const cn_library *const built[] = {
    &cn_clnum_library, &copy_library,
#ifdef HAVE_VKFFT
    &vkfft_library,
#endif
#ifdef HAVE_CLFFT
    &clfft_library,
#endif
#ifdef HAVE_CLBLAST
    &clblast_library,
#endif
#ifdef HAVE_BOOST
    &boost_library,
#endif
#ifdef HAVE_CUDA
    &cufft_library,    &cublas_library, &cusolver_library, &cub_library,
#endif
#ifdef HAVE_FFTW
    &fftw_library,
#endif
#ifdef HAVE_OPENBLAS
    &openblas_library,
#endif
};

static clnum_status choose_libraries(const char *names, const cn_library **chosen, size_t *count) {
    bool wanted[CN_COUNT(built)] = {false};
    for (const char *name = names; name; name = strchr(name, ',') ? strchr(name, ',') + 1 : NULL) {
        const size_t length = strcspn(name, ",");
        size_t i = 0;
        while (i < CN_COUNT(built) &&
               (strlen(built[i]->name) != length || strncasecmp(name, built[i]->name, length) != 0))
            i++;
        if (i == CN_COUNT(built))
            return CN_BAD_ARGUMENT("--libraries: \"%.*s\" is not in this build; see --help", (int)length,
                                   name);
        wanted[i] = true;
    }
    for (size_t i = 0; i < CN_COUNT(built); i++)
        if (!names || wanted[i])
            chosen[(*count)++] = built[i];
    return CLNUM_OK;
}

static int show_usage(void) {
    printf("usage: compare [--csv] [--libraries a,b] [--time SECONDS] [--file LIST] [PROBLEM...]\n"
           "Problems are written as for `clnum bench`. Libraries in this build:");
    for (size_t i = 0; i < CN_COUNT(built); i++)
        printf(" %s", built[i]->name);
    return printf("\n") < 0;
}

int main(int argc, char **argv) {
    command_line line = {0};
    const cn_library *chosen[CN_COUNT(built)];
    size_t count = 0;
    clnum_status status = read_command_line(argc, argv, "clt", &line);
    if (status == CLNUM_OK)
        status = choose_libraries(line.libraries, chosen, &count);
    if (status == CLNUM_OK && line.list.count == 0)
        status = add_default_problems(&line, true);
    const int outcome = status != CLNUM_OK ? report_failure(status)
                        : line.help        ? show_usage()
                                           : run_contests(&line, chosen, count, true);
    free(line.list.problems);
    return finish_output(outcome);
}

/* The command line and the exit status. */
#include "command.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int report_failure(clnum_status status) {
    fprintf(stderr, "clnum: %s\n", clnum_error_message());
    return status == CLNUM_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_WRONG;
}

int finish_output(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    perror("clnum: standard output");
    return EXIT_WRONG;
}

clnum_status read_command_line(int argc, char **argv, const char *allowed, command_line *line) {
    static const struct option options[] = {{"file", required_argument, NULL, 'f'},
                                            {"csv", no_argument, NULL, 'c'},
                                            {"source", no_argument, NULL, 's'},
                                            {"libraries", required_argument, NULL, 'l'},
                                            {"time", required_argument, NULL, 't'},
                                            {"target", required_argument, NULL, 'T'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"output", required_argument, NULL, 'o'},
                                            {0}};
    for (int at = optind, option; (option = getopt_long(argc, argv, "-:h", options, NULL)) != -1;
         at = optind) {
        if (option == 1)
            CN_TRY(cn_list_add(&line->list, optarg));
        else if (option == 'f')
            CN_TRY(cn_list_read(&line->list, optarg));
        else if (option == ':')
            return CN_BAD_ARGUMENT("%s needs a value", argv[at]);
        else if (option != 'h' && !strchr(allowed, option))
            return CN_BAD_ARGUMENT("%s is not an option of this command; see --help", argv[at]);
        line->seconds = option == 't' ? strtoul(optarg, NULL, 10) : line->seconds;
        if (option == 't' && (optarg[strspn(optarg, "0123456789")] || line->seconds == 0))
            return CN_BAD_ARGUMENT("--time %s: the value is not a whole number of seconds from 1", optarg);
        line->csv |= option == 'c';
        line->source |= option == 's';
        line->help |= option == 'h';
        line->target = option == 'T' ? optarg : line->target;
        line->output = option == 'o' ? optarg : line->output;
        line->libraries = option == 'l' ? optarg : line->libraries;
    }
    for (; optind < argc; optind++)
        CN_TRY(cn_list_add(&line->list, argv[optind]));
    return CLNUM_OK;
}

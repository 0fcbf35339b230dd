/* Lists of problems, one a line. */
#include "problem/problem.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

clnum_status cn_list_add(cn_problem_list *list, const char *text) {
    if ((list->count & (list->count - 1)) == 0) {
        cn_problem *problems = reallocarray(list->problems, cn_max(1, 2 * list->count), sizeof *problems);
        if (!problems)
            return CN_OUT_OF_MEMORY();
        list->problems = problems;
    }
    CN_TRY(cn_problem_parse(text, &list->problems[list->count]));
    list->count++;
    return CLNUM_OK;
}

static clnum_status add_line(cn_problem_list *list, char *line) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    line += strspn(line, " \t");
    size_t length = strcspn(line, "#");
    while (length && strchr(" \t", line[length - 1]))
        length--;
    line[length] = '\0';
    return length ? cn_list_add(list, line) : CLNUM_OK;
}

static clnum_status add_lines(cn_problem_list *list, FILE *file, const char *path) {
    char *text = NULL, cause[4 * CN_MAX_PROBLEM_TEXT];
    size_t capacity = 0, number = 0;
    clnum_status status = CLNUM_OK;
    for (ssize_t length; status == CLNUM_OK && (length = getline(&text, &capacity, file)) >= 0;) {
        number++;
        if (strlen(text) < (size_t)length)
            status = CN_BAD_ARGUMENT("it holds NUL bytes; save the list as UTF-8 text");
        for (char *rest = text, *line; status == CLNUM_OK && (line = strsep(&rest, "\r\n"));)
            status = add_line(list, line);
    }
    free(text);
    if (status == CLNUM_OK)
        return ferror(file) ? CN_BAD_ARGUMENT("%s: %s", path, strerror(errno)) : CLNUM_OK;
    snprintf(cause, sizeof cause, "%s", clnum_error_message());
    return CN_FAIL(status, "%s, line %zu: %s", path, number, cause);
}

clnum_status cn_list_read(cn_problem_list *list, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return CN_BAD_ARGUMENT("%s: %s", path, strerror(errno));
    const size_t before = list->count;
    const clnum_status status = add_lines(list, file, path);
    fclose(file);
    return status == CLNUM_OK && list->count == before ? CN_BAD_ARGUMENT("%s lists no problem", path)
                                                       : status;
}

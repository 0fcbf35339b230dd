#include "support.h"

enum { GUARD = 64 };

guarded guarded_create(clnum_context *context, clnum_type type, ptrdiff_t lowest, ptrdiff_t highest) {
    const size_t offset =
        GUARD + cn_round_up(cn_magnitude(lowest), GUARD) + (one_in(2) ? random_below(8) : 0);
    guarded data = {
        context, type, {NULL, offset}, .bytes = (offset + (size_t)highest + GUARD) * cn_types[type].bytes};
    data.before = malloc(2 * data.bytes);
    data.after = data.before + data.bytes;
    memset(data.before, 0xff, data.bytes);
    OK(clnum_buffer_create(context, data.bytes, NULL, &data.array.buffer));
    return data;
}

void *guarded_at(const guarded *data, ptrdiff_t index) {
    return data->before + (data->array.offset + (size_t)index) * cn_types[data->type].bytes;
}

cn_complex guarded_get(const guarded *data, ptrdiff_t index) {
    return cn_element_value(data->type, guarded_at(data, index));
}

cn_complex guarded_set(const guarded *data, ptrdiff_t index, cn_complex value) {
    cn_element_store(data->type, value, guarded_at(data, index));
    return guarded_get(data, index);
}

void guarded_upload(const guarded *data) {
    OK(clnum_buffer_write(data->context, data->array.buffer, 0, data->bytes, data->before));
}

void guarded_download(const guarded *data) {
    OK(clnum_buffer_read(data->context, data->array.buffer, 0, data->bytes, data->after));
}

cn_complex guarded_take(const guarded *data, ptrdiff_t index) {
    unsigned char *element = guarded_at(data, index);
    memcpy(element, element + data->bytes, cn_types[data->type].bytes);
    return guarded_get(data, index);
}

void guarded_finish(guarded *data, const char *what) {
    const bool untouched = memcmp(data->before, data->after, data->bytes) == 0;
    free(data->before);
    clnum_buffer_release(data->array.buffer);
    ck_assert_msg(untouched, "%s: something was written that should not have been", what);
}

#include "fft/settings.h"

#include <string.h>

#define OF_FORMAT(field, name) {#name, offsetof(cn_line_format, field)},
#define OF_PASS(field, name) {#name, offsetof(cn_pass_settings, field)},
#define OF_STEP(field, name) {#name, offsetof(cn_step_settings, field)},

const cn_setting cn_format_names[] = {CN_FORMAT_SETTINGS(OF_FORMAT){}};
const cn_setting cn_pass_names[] = {CN_PASS_SETTINGS(OF_PASS){}};
const cn_setting cn_step_names[] = {CN_STEP_SETTINGS(OF_STEP){}};

ptrdiff_t cn_setting_value(const cn_setting *setting, const void *settings) {
    ptrdiff_t value;
    memcpy(&value, (const char *)settings + setting->offset, sizeof value);
    return value;
}

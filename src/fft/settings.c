/* The names by which the FFT templates know the planner's settings. Each list ends with an empty entry. */
#include "fft/fft.h"

#include <string.h>

const cn_setting cn_port_names[] = {
    {"ARRAY", offsetof(cn_port, array)},         {"STORAGE", offsetof(cn_port, storage)},
    {"VIEW", offsetof(cn_port, view)},           {"SYMMETRY", offsetof(cn_port, symmetry)},
    {"FLIP", offsetof(cn_port, flip)},           {"STRIDE", offsetof(cn_port, stride)},
    {"LENGTH", offsetof(cn_port, length)},       {"STORED", offsetof(cn_port, stored)},
    {"PERIOD", offsetof(cn_port, period)},       {"FOLD", offsetof(cn_port, fold)},
    {"ROOTS", offsetof(cn_port, roots)},         {"ROOT_BITS", offsetof(cn_port, root_bits)},
    {"OUTERMOST", offsetof(cn_port, outermost)}, {"WEIGHTED_ENDS", offsetof(cn_port, weighted_ends)},
    {"SCALED", offsetof(cn_port, scaled)},       {"STREAMING", offsetof(cn_port, streaming)},
    {"SHIFT", offsetof(cn_port, shift)},         {0}};

const cn_setting cn_pass_names[] = {{"LANES_0", offsetof(cn_pass_settings, lanes[0])},
                                    {"LANES_1", offsetof(cn_pass_settings, lanes[1])},
                                    {"HALF", offsetof(cn_pass_settings, half)},
                                    {"ROOTS", offsetof(cn_pass_settings, roots)},
                                    {"ROOT_BITS", offsetof(cn_pass_settings, root_bits)},
                                    {"TWIST_COLUMNS", offsetof(cn_pass_settings, twist_columns)},
                                    {"CHIRP", offsetof(cn_pass_settings, chirp)},
                                    {"FILTER", offsetof(cn_pass_settings, filter)},
                                    {"FILTER_TABLE", offsetof(cn_pass_settings, filter_table)},
                                    {"FILTER_STRIDE", offsetof(cn_pass_settings, filter_stride)},
                                    {"PRIME", offsetof(cn_pass_settings, prime)},
                                    {"RADER_ORDER", offsetof(cn_pass_settings, rader_order)},
                                    {"SPARE_SLOT", offsetof(cn_pass_settings, spare_slot)},
                                    {0}};

const cn_setting cn_step_names[] = {{"RADIX", offsetof(cn_step_settings, radix)},
                                    {"ITEMS", offsetof(cn_step_settings, items)},
                                    {"FROM_ARRAY", offsetof(cn_step_settings, from_array)},
                                    {"TO_ARRAY", offsetof(cn_step_settings, to_array)},
                                    {"INPUTS", offsetof(cn_step_settings, inputs)},
                                    {"OUTPUTS", offsetof(cn_step_settings, outputs)},
                                    {"WRITE_LIMIT", offsetof(cn_step_settings, write_limit)},
                                    {"CONJUGATE_IN", offsetof(cn_step_settings, conjugate_in)},
                                    {"CHIRP_IN", offsetof(cn_step_settings, chirp_in)},
                                    {"TWIST", offsetof(cn_step_settings, twist)},
                                    {"TWISTS", offsetof(cn_step_settings, twists)},
                                    {"TWIDDLE", offsetof(cn_step_settings, twiddle)},
                                    {"TWIDDLES", offsetof(cn_step_settings, twiddles)},
                                    {"SPAN", offsetof(cn_step_settings, span)},
                                    {"CONVOLVE", offsetof(cn_step_settings, convolve)},
                                    {"CHIRP_OUT", offsetof(cn_step_settings, chirp_out)},
                                    {"CONJUGATE_OUT", offsetof(cn_step_settings, conjugate_out)},
                                    {"OUTPUT_FILTER", offsetof(cn_step_settings, output_filter)},
                                    {"PERMUTED", offsetof(cn_step_settings, permuted)},
                                    {"TANGLE", offsetof(cn_step_settings, tangle)},
                                    {"UNTANGLE", offsetof(cn_step_settings, untangle)},
                                    {0}};

ptrdiff_t cn_setting_value(const cn_setting *setting, const void *settings) {
    ptrdiff_t value;
    memcpy(&value, (const char *)settings + setting->offset, sizeof value);
    return value;
}

/* The names by which the FFT templates know the planner's settings. Each list ends with an empty entry. */
#include "fft/fft.h"

#include <string.h>

const cn_setting cn_format_names[] = {{"ARRAY", offsetof(cn_line_format, array)},
                                      {"STORAGE", offsetof(cn_line_format, storage)},
                                      {"VIEW", offsetof(cn_line_format, view)},
                                      {"SYMMETRY", offsetof(cn_line_format, symmetry)},
                                      {"FLIP", offsetof(cn_line_format, flip)},
                                      {"STRIDE", offsetof(cn_line_format, stride)},
                                      {"LENGTH", offsetof(cn_line_format, length)},
                                      {"STORED", offsetof(cn_line_format, stored)},
                                      {"PERIOD", offsetof(cn_line_format, period)},
                                      {"FOLD", offsetof(cn_line_format, fold)},
                                      {"ROOTS", offsetof(cn_line_format, roots)},
                                      {"ROOT_BITS", offsetof(cn_line_format, root_bits)},
                                      {"OUTERMOST", offsetof(cn_line_format, outermost)},
                                      {"WEIGHTED_ENDS", offsetof(cn_line_format, weighted_ends)},
                                      {"SCALED", offsetof(cn_line_format, scaled)},
                                      {"STREAMING", offsetof(cn_line_format, streaming)},
                                      {"SHIFT", offsetof(cn_line_format, shift)},
                                      {0}};

const cn_setting cn_pass_names[] = {{"LANES_0", offsetof(cn_pass_settings, lanes[0])},
                                    {"LANES_1", offsetof(cn_pass_settings, lanes[1])},
                                    {"HALF", offsetof(cn_pass_settings, half)},
                                    {"ROOTS", offsetof(cn_pass_settings, roots)},
                                    {"ROOT_BITS", offsetof(cn_pass_settings, root_bits)},
                                    {"COLUMNS", offsetof(cn_pass_settings, columns)},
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
                                    {"OUTER_TWIDDLE", offsetof(cn_step_settings, outer_twiddle)},
                                    {"OUTER_TWIDDLES", offsetof(cn_step_settings, outer_twiddles)},
                                    {"TWIDDLE", offsetof(cn_step_settings, twiddle)},
                                    {"TWIDDLES", offsetof(cn_step_settings, twiddles)},
                                    {"SPAN", offsetof(cn_step_settings, span)},
                                    {"CONVOLVE", offsetof(cn_step_settings, convolve)},
                                    {"CHIRP_OUT", offsetof(cn_step_settings, chirp_out)},
                                    {"CONJUGATE_OUT", offsetof(cn_step_settings, conjugate_out)},
                                    {"OUTPUT_FILTER", offsetof(cn_step_settings, output_filter)},
                                    {"PERMUTED", offsetof(cn_step_settings, permuted)},
                                    {"C2R_PRE", offsetof(cn_step_settings, c2r_pre)},
                                    {"R2C_POST", offsetof(cn_step_settings, r2c_post)},
                                    {0}};

ptrdiff_t cn_setting_value(const cn_setting *setting, const void *settings) {
    ptrdiff_t value;
    memcpy(&value, (const char *)settings + setting->offset, sizeof value);
    return value;
}

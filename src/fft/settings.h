/* The settings that the FFT's templates read, each as X(the planner's field, the templates' name). A
 * specialised kernel has them as constants, and a quick one reads them from a table. Where a setting names a
 * table, it is an offset among the plan's tables. */
#ifndef CN_FFT_SETTINGS_H
#define CN_FFT_SETTINGS_H

#include <stddef.h>

/* clang-format off */
/* Of the arrays at the two ends of a pass, with the prefix IN_ or OUT_. */
#define CN_FORMAT_SETTINGS(X) \
    X(array, ARRAY)                   /* an ARRAY_ code */ \
    X(storage, STORAGE)               /* a STORAGE_ code */ \
    X(view, VIEW)                     /* a VIEW_ code */ \
    X(symmetry, SYMMETRY)             /* a SYMMETRY_ code */ \
    X(flip, FLIP)                     /* a FLIP_ code */ \
    X(stride, STRIDE)                 /* between the elements of a line */ \
    X(length, LENGTH)                 /* of a line, in elements */ \
    X(stored, STORED)                 /* if not 0, later elements read as zeros and are not written */ \
    X(period, PERIOD)                 /* the samples of the real transform that a line stands for */ \
    X(fold, FOLD)                     /* the radix of a half spectrum's folded digit, or 0 */ \
    X(roots, ROOTS)                   /* the table of a cosine kind's phase shifts */ \
    X(root_bits, ROOT_BITS)           /* that index the fine level of that table, or 0 */ \
    X(outermost, OUTERMOST)           /* it is the caller's input or output, so hooks apply */ \
    X(weighted_ends, WEIGHTED_ENDS)   /* an orthonormal cosine kind weights its ends by sqrt 2 */ \
    X(scaled, SCALED)                 /* values are multiplied by the plan's scale */ \
    X(streaming, STREAMING)           /* the data need not stay in the cache */ \
    X(shift, SHIFT)                   /* added to the index that a hook sees */

#define CN_PASS_SETTINGS(X) \
    X(lanes_0, LANES_0)               /* the limit of FORM_LANE_0, or 0 if all tiles are full */ \
    X(lanes_1, LANES_1)               /* the limit of FORM_LANE_1, likewise */ \
    X(half, HALF)                     /* the pairs of samples in a real line */ \
    X(roots, ROOTS)                   /* the table of roots for outer twiddles, or for a pair step */ \
    X(root_bits, ROOT_BITS)           /* that index the fine level of that table, or 0 */ \
    X(columns, COLUMNS)               /* of the four-step matrix: a row of OUTER_TWIDDLES */ \
    X(chirp, CHIRP)                   /* the table of Bluestein's chirp */ \
    X(filter, FILTER)                 /* the FILTER_ code of a step that convolves */ \
    X(filter_table, FILTER_TABLE)     /* the spectrum by which Rader's or Bluestein's method multiplies */ \
    X(filter_stride, FILTER_STRIDE)   /* between the frequencies of the caller's filter */ \
    X(prime, PRIME)                   /* that Rader's method transforms, or 0 */ \
    X(rader_order, RADER_ORDER)       /* the table of each point's slot under Rader's method */ \
    X(swizzle, SWIZZLE)               /* if not 0, a tile address's bits from this one on choose its bank */ \
    X(spare_slot, SPARE_SLOT)         /* the tile address, within a line, of one further point */

#define CN_STEP_SETTINGS(X) \
    X(radix, RADIX)                   /* of the butterflies; 1 only moves points, and 0 is a pair step */ \
    X(items, ITEMS)                   /* butterflies, or pairs of points, in a tile */ \
    X(from_array, FROM_ARRAY)         /* points come from the pass's input, not from the tile */ \
    X(to_array, TO_ARRAY)             /* points go to the pass's output, not to the tile */ \
    X(inputs, INPUTS)                 /* if not 0, a folded butterfly's later inputs are zero */ \
    X(outputs, OUTPUTS)               /* if not 0, a folded butterfly's later outputs are dropped */ \
    X(write_limit, WRITE_LIMIT)       /* if not 0, positions from here on are not written */ \
    X(conjugate_in, CONJUGATE_IN)     /* points are conjugated as they enter, for an inverse */ \
    X(chirp_in, CHIRP_IN)             /* if not 0, this many points enter, chirped; the rest are zero */ \
    X(outer_twiddle, OUTER_TWIDDLE)   /* NEVER, or BEFORE or AFTER the butterfly */ \
    X(outer_twiddles, OUTER_TWIDDLES) /* the table of their ratios within a butterfly */ \
    X(twiddle, TWIDDLE)               /* NEVER, or BEFORE (decimation in time) or AFTER (in frequency) */ \
    X(twiddles, TWIDDLES)             /* their table */ \
    X(span, SPAN)                     /* the points below the step's digit: a row of TWIDDLES */ \
    X(convolve, CONVOLVE)             /* butterfly, product with the pass's FILTER, and butterfly again */ \
    X(chirp_out, CHIRP_OUT)           /* if not 0, only this many points leave, chirped */ \
    X(conjugate_out, CONJUGATE_OUT)   /* points are conjugated as they leave */ \
    X(output_filter, OUTPUT_FILTER)   /* the FILTER_ code of what multiplies the points that leave */ \
    X(permuted, PERMUTED)             /* the tile holds the first axis in Rader's order */ \
    X(c2r_pre, C2R_PRE)               /* a pair step starts from a half spectrum */ \
    X(r2c_post, R2C_POST)             /* a pair step arrives at a half spectrum */
/* clang-format on */

#define CN_SETTING_FIELD(field, name) ptrdiff_t field;

typedef struct cn_line_format {
    CN_FORMAT_SETTINGS(CN_SETTING_FIELD)
} cn_line_format;

typedef struct cn_pass_settings {
    CN_PASS_SETTINGS(CN_SETTING_FIELD)
} cn_pass_settings;

typedef struct cn_step_settings {
    CN_STEP_SETTINGS(CN_SETTING_FIELD)
} cn_step_settings;

/* Each list ends with an entry without a name. */
typedef struct cn_setting {
    const char *name;
    size_t offset;
} cn_setting;
extern const cn_setting cn_format_names[], cn_pass_names[], cn_step_names[];
ptrdiff_t cn_setting_value(const cn_setting *setting, const void *settings);

#endif

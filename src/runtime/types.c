#include "runtime/types.h"

#include "runtime/util.h"

#define FLOATING(own_part, own_digits)                                                                       \
    .part = (own_part), .digits = (own_digits), .floating = true, .is_signed = true
#define INTEGER(type, bytes, sign)                                                                           \
    (bytes), .part = (type), .digits = 8 * (bytes) - (sign), .is_signed = (sign)

const cn_type cn_types[] = {
    [CLNUM_F32] = {"f32", "float", 4, FLOATING(CLNUM_F32, 24)},
    [CLNUM_F64] = {"f64", "double", 8, FLOATING(CLNUM_F64, 53)},
    [CLNUM_CF32] = {"cf32", "float2", 8, FLOATING(CLNUM_F32, 24), .complex_valued = true},
    [CLNUM_CF64] = {"cf64", "double2", 16, FLOATING(CLNUM_F64, 53), .complex_valued = true},
    [CLNUM_I32] = {"i32", "int", INTEGER(CLNUM_I32, 4, true)},
    [CLNUM_U32] = {"u32", "uint", INTEGER(CLNUM_U32, 4, false)},
    [CLNUM_I64] = {"i64", "long", INTEGER(CLNUM_I64, 8, true)},
    [CLNUM_U64] = {"u64", "ulong", INTEGER(CLNUM_U64, 8, false)},
    [CLNUM_I8] = {"i8", "char", INTEGER(CLNUM_I8, 1, true)},
    [CLNUM_U8] = {"u8", "uchar", INTEGER(CLNUM_U8, 1, false)},
    [CLNUM_I16] = {"i16", "short", INTEGER(CLNUM_I16, 2, true)},
    [CLNUM_U16] = {"u16", "ushort", INTEGER(CLNUM_U16, 2, false)},
    [CLNUM_F16] = {"f16", "ushort", 2, FLOATING(CLNUM_F16, 11), .widened = CLNUM_F32},
    [CLNUM_BF16] = {"bf16", "ushort", 2, FLOATING(CLNUM_BF16, 8), .widened = CLNUM_F32},
};

const size_t cn_type_count = CN_COUNT(cn_types);

#include "runtime/types.h"

const cn_type cn_types[CN_TYPE_COUNT] = {
    [CLNUM_F32] = {"f32", "float", 4, CLNUM_F32, true, false, true},
    [CLNUM_F64] = {"f64", "double", 8, CLNUM_F64, true, false, true},
    [CLNUM_CF32] = {"cf32", "float2", 8, CLNUM_F32, true, true, true},
    [CLNUM_CF64] = {"cf64", "double2", 16, CLNUM_F64, true, true, true},
    [CLNUM_I32] = {"i32", "int", 4, CLNUM_I32, false, false, true},
    [CLNUM_U32] = {"u32", "uint", 4, CLNUM_U32, false, false, false},
    [CLNUM_I64] = {"i64", "long", 8, CLNUM_I64, false, false, true},
    [CLNUM_U64] = {"u64", "ulong", 8, CLNUM_U64, false, false, false},
    [CLNUM_I8] = {"i8", "char", 1, CLNUM_I8, false, false, true},
    [CLNUM_U8] = {"u8", "uchar", 1, CLNUM_U8, false, false, false},
    [CLNUM_I16] = {"i16", "short", 2, CLNUM_I16, false, false, true},
    [CLNUM_U16] = {"u16", "ushort", 2, CLNUM_U16, false, false, false},
};

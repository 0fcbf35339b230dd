/* The problems that `check` and `bench` take when given none. */
#include "command.h"

/* Between them these reach every template and every route of the planners. */
static const char *const checked[] = {
    "fft:f32:c2c:1024:batch=37",
    "fft:f64:c2c:1024:batch=5:inverse:inplace",
    "fft:f32:c2c:8:batch=1001",
    "fft:f32:c2c:16384:batch=300",
    "fft:f64:c2c:1048576:batch=3",
    "fft:f32:c2c:100000:batch=7:inplace",
    "fft:f32:c2c:1001:batch=9:inverse",
    "fft:f64:c2c:899:batch=3",
    "fft:f32:c2c:1009:batch=11",
    "fft:f64:c2c:4099:batch=3",
    "fft:f32:c2c:65537:batch=5",
    "fft:f32:c2c:168x134x40",
    "fft:f64:c2c:64x64x64:batch=9:inplace",
    "fft:f32:r2c:96x96x96:batch=3",
    "fft:f32:c2r:96x96x96:batch=3:inplace",
    "fft:f64:r2c:262144:batch=2",
    "fft:f32:c2r:35x45",
    "fft:f64:r2c:214:batch=4",
    "fft:f32:dct1:129:batch=4",
    "fft:f64:dct2:64x48",
    "fft:f32:dct3:1024:batch=4",
    "fft:f32:dct4:63x64",
    "fft:f64:dst1:100:batch=4",
    "fft:f32:dst2:75:batch=4",
    "fft:f32:dst3:37x20",
    "fft:f64:dst4:256:batch=4",
    "fft:f32:c2c:30030:batch=2:quick",
    "fft:f32:r2c:57x94:quick",
    "conv:f32:c2c:4096:batch=5",
    "conv:f64:r2c:2048:batch=5",
    "conv:f32:r2c:449x96:batch=3",
    "gemm:f32:512x384x256",
    "gemm:f32:131x77x259:op=TN",
    "gemm:f32:255x257x33:op=NT:batch=3",
    "gemm:f64:512x384x256",
    "gemm:f64:131x77x259:op=TT",
    "gemm:f64:258x130x66:op=NT",
    "gemm:f32:1100x900x700:op=TN",
    "gemm:cf32:700x600x500:op=NC",
    "gemm:cf64:130x70x3000:op=CN",
    "gemm:f64:23x17x9:batch=1000",
    "axpy:f32:1000003",
    "dotc:cf64:100003",
    "nrm2:f32:1000003",
    "iamax:f64:100003",
    "gemv:f32:1500x1100",
    "hpmv:cf32:700",
    "gbmv:f64:900x1000:op=T",
    "tpsv:f32:700",
    "her2:cf32:300",
    "symm:f32:300x200",
    "syrk:f32:1100x600",
    "trsm:f64:500x300",
    "trmm:f32:300x200",
    "scan:i32:sum:10000019",
    "scan:f32:sum:1000003:exclusive",
    "scan:f64:sum:3000001:inplace",
    "scan:u64:max:100003:exclusive",
    "scan:i32:sum:1000",
    "reduce:f32:sum:10000019",
    "reduce:f64:min:1000003",
    "reduce:i64:sum:1000",
    "reduce:u32:max:100003",
};

static const char *const timed_problems[] = {
    "fft:f32:c2c:1024:batch=4096", "fft:f64:c2c:1024:batch=4096", "fft:f32:r2c:96x96x96:batch=8",
    "gemm:f32:1024x1024x1024",     "gemm:f64:1024x1024x1024",     "scan:i32:sum:16777216",
    "reduce:f32:sum:16777216",
};

clnum_status add_default_problems(command_line *line, bool timed) {
    line->uses_defaults = true;
    for (size_t i = 0; i < (timed ? CN_COUNT(timed_problems) : CN_COUNT(checked)); i++)
        CN_TRY(cn_list_add(&line->list, (timed ? timed_problems : checked)[i]));
    return CLNUM_OK;
}

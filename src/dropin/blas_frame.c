/* The trampoline. If cn_blas_dispatch() gives no function, it returns what the frame then holds. */
#include "dropin/blas_frame.h"

static_assert(offsetof(cn_frame, vectors) == 80 && offsetof(cn_frame, stack) == 208 &&
              sizeof(cn_frame) == 224);

// clang-format off
#if defined __x86_64__
/* rax counts the vector arguments of a variadic call. */
#define EACH_WORD(move) move(rdi, 0) move(rsi, 8) move(rdx, 16) move(rcx, 24) move(r8, 32) move(r9, 40) move(rax, 48)
#define SAVE(name, at) "mov %" #name ", " #at "(%rsp)\n"
#define RESTORE(name, at) "mov " #at "(%rsp), %" #name "\n"
#define EACH_VECTOR(move) ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n" move "\n .endr\n"
CN_ASSEMBLY("cn_trampoline",
    "endbr64\n"
    "sub $232, %rsp\n .cfi_adjust_cfa_offset 232\n"
    EACH_WORD(SAVE)
    EACH_VECTOR("movups %xmm\\i, 80 + 16 * \\i(%rsp)")
    "lea 240(%rsp), %rax\n" SAVE(rax, 208)
    RESTORE(rax, 232) SAVE(rax, 216)
    "mov %r11, %rdi\n mov %rsp, %rsi\n"
    "call cn_blas_dispatch\n"
    "mov %rax, %r11\n"
    EACH_WORD(RESTORE)
    EACH_VECTOR("movups 80 + 16 * \\i(%rsp), %xmm\\i")
    "add $232, %rsp\n .cfi_adjust_cfa_offset -232\n"
    "test %r11, %r11\n jz 1f\n"
    "jmp *%r11\n"
    "1: ret\n");
#else
/* x8 points to a result that is returned in memory. */
#define EACH_PAIR(move) \
    move " x0, x1, [sp]\n" move " x2, x3, [sp, 16]\n" move " x4, x5, [sp, 32]\n" move " x6, x7, [sp, 48]\n" \
    move " x8, x9, [sp, 64]\n" move " q0, q1, [sp, 80]\n" move " q2, q3, [sp, 112]\n" \
    move " q4, q5, [sp, 144]\n" move " q6, q7, [sp, 176]\n" move " x29, x30, [sp, 224]\n"
CN_ASSEMBLY("cn_trampoline",
    "hint 34\n"
    "sub sp, sp, 240\n .cfi_def_cfa_offset 240\n"
    EACH_PAIR("stp")
    ".cfi_offset x29, -16\n .cfi_offset x30, -8\n"
    "add x29, sp, 224\n"
    "add x0, sp, 240\n stp x0, x30, [sp, 208]\n"
    "mov x0, x16\n mov x1, sp\n"
    "bl cn_blas_dispatch\n"
    "mov x17, x0\n"
    EACH_PAIR("ldp")
    "add sp, sp, 240\n .cfi_def_cfa_offset 0\n .cfi_restore x29\n .cfi_restore x30\n"
    "cbz x17, 1f\n"
    "br x17\n"
    "1: ret\n");
#endif
// clang-format on
__asm__(".hidden cn_trampoline");

cn_arguments cn_arguments_of(const cn_frame *frame, size_t count) {
    cn_arguments arguments = {.reals = {frame->vectors[0][0], frame->vectors[1][0]}};
    for (size_t i = 0; i < count; i++)
        arguments.words[i] = cn_word(frame, i);
    return arguments;
}

void cn_call_with(cn_function *function, const cn_arguments *arguments) {
    typedef uint64_t word;
    typedef void longest(double, double, word, word, word, word, word, word, word, word, word, word, word,
                         word, word, word, word, word, word, word);
    const word *w = arguments->words;
    ((longest *)function)(arguments->reals[0], arguments->reals[1], w[0], w[1], w[2], w[3], w[4], w[5], w[6],
                          w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14], w[15], w[16], w[17]);
}

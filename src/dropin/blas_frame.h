/* A call as the processor holds it. Each exported name is a stub that jumps to its entry's target. At first
 * that is the trampoline, which saves the argument registers, asks cn_blas_dispatch() where the call goes,
 * restores them and jumps there. So a forwarded call needs no knowledge of the host's prototypes. */
#ifndef CN_BLAS_FRAME_H
#define CN_BLAS_FRAME_H

#include "dropin/host.h"

#include <stdint.h>

/* Both processors pass integers and pointers in the first registers and then on the stack, a word each, and
 * reals in the vector registers. The hints mark the targets of indirect jumps. */
#if defined __x86_64__
enum { CN_WORD_REGISTERS = 6, CN_RESULT_REGISTER = 6, CN_PACKS_COMPLEX_FLOAT = 1 };
#define CN_JUMP_THROUGH(entry) "endbr64\n lea " entry "(%rip), %r11\n jmp *(%r11)\n"
#elif defined __aarch64__ && !defined __AARCH64EB__
enum { CN_WORD_REGISTERS = 8, CN_RESULT_REGISTER = 0, CN_PACKS_COMPLEX_FLOAT = 0 };
#define CN_JUMP_THROUGH(entry)                                                                               \
    "hint 34\n adrp x16, " entry "\n add x16, x16, :lo12:" entry "\n ldr x17, [x16]\n br x17\n"
#else
#error "the BLAS drop-in needs x86-64 or little-endian AArch64"
#endif

#define CN_ASSEMBLY(name, code)                                                                              \
    __asm__(".pushsection .text\n .p2align 4\n .globl " name "\n .type " name ", %function\n" name           \
            ":\n .cfi_startproc\n" code ".cfi_endproc\n .size " name ", . - " name "\n .popsection")

typedef struct cn_frame {
    uint64_t registers[10];
    double vectors[8][2];
    const uint64_t *stack;
    const void *caller;
} cn_frame;

void cn_trampoline(void);

/* The integer or pointer argument at `index`, with whatever lies above a narrow one. C callers often leave
 * out Fortran's string lengths, so this may read past their arguments. */
[[gnu::no_sanitize_address]] static inline uint64_t cn_word(const cn_frame *frame, size_t index) {
    return index < CN_WORD_REGISTERS ? frame->registers[index] : frame->stack[index - CN_WORD_REGISTERS];
}

static inline void *cn_pointer(const cn_frame *frame, size_t index) {
    return (void *)cn_word(frame, index); // NOLINT(performance-no-int-to-ptr)
}

/* Arguments to pass on: as many as the longest routine has. */
typedef struct cn_arguments {
    double reals[2];
    uint64_t words[18];
} cn_arguments;

/* The frame's first `count` words and two reals. */
cn_arguments cn_arguments_of(const cn_frame *frame, size_t count);

/* Calls `function`, and comes back. */
void cn_call_with(cn_function *function, const cn_arguments *arguments);

#endif

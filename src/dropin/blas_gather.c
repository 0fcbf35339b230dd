/* Takes a call's arguments out of its frame, and puts its result there. */
#include "dropin/blas_call.h"

static int64_t integer_at(const cn_blas_entry *entry, const cn_frame *frame, size_t index, bool is_wide) {
    if (!entry->naming->is_fortran)
        return is_wide ? (int64_t)cn_word(frame, index) : (int32_t)cn_word(frame, index);
    return cn_integer_at(cn_pointer(frame, index), is_wide, 0);
}

static int flag_at(const cn_blas_entry *entry, const cn_frame *frame, size_t index) {
    return entry->naming->is_fortran ? *(const unsigned char *)cn_pointer(frame, index)
                                     : (int)cn_word(frame, index);
}

double cn_operations_of(const cn_blas_entry *entry, const cn_frame *frame) {
    const char *letters = entry->signature->arguments;
    const bool triangular = letters[2] == 'T';
    const size_t first = !entry->naming->is_fortran, sizes = first + (triangular ? 4 : 2);
    const double each = entry->signature->type >= CLNUM_CF32 ? 8 : 2;
    const double m = (double)integer_at(entry, frame, sizes, false),
                 n = (double)integer_at(entry, frame, sizes + 1, false);
    if (letters[0] == 'T')
        return each * m * n * (double)integer_at(entry, frame, sizes + 2, false);
    if (letters[0] == 'U')
        return (letters[6] == 'L' ? each : each / 2) * m * m * n;
    const int side = flag_at(entry, frame, first);
    return (triangular ? each / 2 : each) * m * n *
           (side == 'R' || side == 'r' || side == CN_RIGHT_SIDE ? n : m);
}

cn_blas_call cn_gather(const cn_blas_entry *entry, const cn_frame *frame, unsigned conventions) {
    const cn_blas_signature *signature = entry->signature;
    const bool fortran = entry->naming->is_fortran, is_wide = conventions & CN_WIDE_INTEGERS;
    cn_blas_call call = {entry, .order = CN_COLUMN_MAJOR};
    size_t word = 0, reals = 0, numbers = 0, arrays = 0, lengths = 0;
    if (conventions & CN_COMPLEX_THROUGH_POINTER)
        call.result_place = cn_pointer(frame, word++);
    if (!fortran && signature->level > 1)
        call.order = flag_at(entry, frame, word++);
    for (const char *letter = signature->arguments; *letter; letter++) {
        if (strchr("SUTD", *letter)) {
            call.numbers[numbers++] = flag_at(entry, frame, word++);
            lengths += fortran;
        } else if (strchr("abrq", *letter)) {
            const bool by_value = !fortran && (signature->type < CLNUM_CF32 || strchr("rq", *letter));
            *(strchr("ar", *letter) ? &call.alpha : &call.beta) =
                by_value ? frame->vectors[reals++] : cn_pointer(frame, word++);
        } else if (*letter == 'H') {
            call.rotm = cn_pointer(frame, word++);
        } else {
            if (strchr("VLP", *letter))
                call.arrays[arrays++] = cn_pointer(frame, word++);
            if (*letter != 'P')
                call.numbers[numbers++] = integer_at(entry, frame, word++, is_wide);
        }
    }
    if (!fortran && cn_returns_complex(signature))
        call.result_place = cn_pointer(frame, word++);
    call.words = word + lengths;
    return call;
}

void cn_put_result(const cn_blas_call *call, cn_frame *frame, unsigned conventions) {
    const cn_blas_signature *signature = call->entry->signature;
    const clnum_type type =
        signature->result == 'd' || conventions & CN_FLOAT_AS_DOUBLE ? CLNUM_F64 : signature->type;
    if (signature->result == 'i') {
        frame->registers[CN_RESULT_REGISTER] = (uint64_t)call->result.real;
    } else if (call->result_place) {
        cn_set_real(call->result_place, type, 0, call->result.real);
        cn_set_real(call->result_place, type, 1, call->result.imaginary);
        frame->registers[CN_RESULT_REGISTER] = (uintptr_t)call->result_place;
    } else if (signature->result != '-') {
        const bool packed = type == CLNUM_CF32 && CN_PACKS_COMPLEX_FLOAT;
        cn_set_real(frame->vectors[0], type, 0, call->result.real);
        cn_set_real(frame->vectors[!packed], type, packed, call->result.imaginary);
    }
}

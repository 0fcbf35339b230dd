// CLBlast.
#include "peers.h"

#include <clblast.h>
#include <complex>

namespace {

const char *version() {
#ifdef CLBLAST_VERSION_MAJOR
    return VERSION_TEXT(CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR, CLBLAST_VERSION_PATCH);
#else
    return "before 1.6";
#endif
}

clnum_status prepare(cn_entry *) {
    return CLNUM_OK;
}

clblast::Transpose operation_of(char letter) {
    return letter == 'n'   ? clblast::Transpose::kNo
           : letter == 't' ? clblast::Transpose::kYes
                           : clblast::Transpose::kConjugate;
}

template <typename T> clblast::StatusCode multiply(const cn_entry *entry) {
    const cn_problem *problem = entry->problem;
    cl_command_queue queue = clnum_context_queue(entry->context);
    const auto op_a = operation_of(problem->transposes[0]), op_b = operation_of(problem->transposes[1]);
    const size_t m = problem->shape[0], n = problem->shape[1], k = problem->shape[2];
    const size_t lda = leading_dimension(problem, 0), ldb = leading_dimension(problem, 1),
                 ldc = leading_dimension(problem, 2);
    cl_mem a = static_cast<cl_mem>(entry->arrays[0]), b = static_cast<cl_mem>(entry->arrays[1]),
           c = static_cast<cl_mem>(entry->arrays[2]);
    if (problem->batch == 1)
        return clblast::Gemm<T>(clblast::Layout::kColMajor, op_a, op_b, m, n, k, T(1), a, 0, lda, b, 0, ldb,
                                T(0), c, 0, ldc, &queue);
    return clblast::GemmStridedBatched<T>(clblast::Layout::kColMajor, op_a, op_b, m, n, k, T(1), a, 0, lda,
                                          m * k, b, 0, ldb, k * n, T(0), c, 0, ldc, m * n, problem->batch,
                                          &queue);
}

clnum_status run(cn_entry *entry) {
    static constexpr decltype(&multiply<float>) routines[] = {
        multiply<float>, multiply<double>, multiply<std::complex<float>>, multiply<std::complex<double>>};
    return peer_status(static_cast<long>(routines[entry->problem->type](entry)), "clblast::Gemm");
}

void release(cn_entry *) {}

} // namespace

const cn_library clblast_library = {"clblast", &cn_opencl_space, version,    is_product, prepare,
                                    run,       release,          CN_COMPUTES};

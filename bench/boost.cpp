// Boost.Compute.
#include "peers.h"

#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/version.hpp>
#include <limits>

namespace {

namespace compute = boost::compute;

const char *version() {
    return BOOST_LIB_VERSION;
}

bool serves(const cn_problem *problem) {
    return is_scan_or_reduction(problem) && problem->batch == 1 && !problem->segment;
}

clnum_status prepare(cn_entry *) {
    return CLNUM_OK;
}

template <typename T, typename Operator> void combine(const cn_entry *entry, const Operator &op, T identity) {
    const cn_problem *problem = entry->problem;
    compute::command_queue queue(clnum_context_queue(entry->context));
    const compute::buffer input(static_cast<cl_mem>(entry->arrays[0])),
        output(static_cast<cl_mem>(entry->arrays[1]));
    const compute::buffer_iterator<T> first(input, 0), last(input, problem->shape[0]), result(output, 0);
    if (problem->operation == CN_REDUCE)
        compute::reduce(first, last, result, op, queue);
    else if (problem->exclusive)
        compute::exclusive_scan(first, last, result, identity, op, queue);
    else
        compute::inclusive_scan(first, last, result, op, queue);
}

template <typename T> void run_as(const cn_entry *entry) {
    using limits = std::numeric_limits<T>;
    if (entry->problem->op == CLNUM_SUM)
        combine<T>(entry, compute::plus<T>(), 0);
    else if (entry->problem->op == CLNUM_MIN)
        combine<T>(entry, compute::min<T>(), limits::has_infinity ? limits::infinity() : limits::max());
    else
        combine<T>(entry, compute::max<T>(), limits::has_infinity ? -limits::infinity() : limits::lowest());
}

clnum_status run(cn_entry *entry) try {
    switch (entry->problem->type) {
    case CLNUM_F32: run_as<cl_float>(entry); break;
    case CLNUM_F64: run_as<cl_double>(entry); break;
    case CLNUM_I32: run_as<cl_int>(entry); break;
    case CLNUM_U32: run_as<cl_uint>(entry); break;
    case CLNUM_I64: run_as<cl_long>(entry); break;
    case CLNUM_U64: run_as<cl_ulong>(entry); break;
    default: return CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "the adapter lacks this type");
    }
    return CLNUM_OK;
} catch (const std::exception &failure) {
    return CN_FAIL(CLNUM_ERROR_OPENCL, "%s", failure.what());
}

void release(cn_entry *) {}

} // namespace

const cn_library boost_library = {"boost", &cn_opencl_space, version,    serves, prepare,
                                  run,     release,          CN_COMPUTES};

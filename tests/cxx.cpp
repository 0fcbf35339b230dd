/* clnum.hpp. With $TEST_COUNT, also the cases that each cost a kernel of their own. */
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <clnum.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <source_location>
#include <string_view>

namespace {

using cfloat = std::complex<float>;
using floats = std::vector<float>;
using cfloats = std::vector<cfloat>;
using ints = std::vector<int>;
using indices = std::vector<std::uint64_t>;
using std::source_location;

struct line {
    int slope, intercept;
};

static_assert(clnum::type_of<std::complex<double>> == CLNUM_CF64 && clnum::type_of<cfloat> == CLNUM_CF32);
static_assert(clnum::type_of<long long> == CLNUM_I64 && clnum::type_of<unsigned short> == CLNUM_U16);
static_assert(!clnum::number<long double> && !clnum::number<line> && !clnum::element<std::string>);
#if defined __STDCPP_FLOAT16_T__ && defined __STDCPP_BFLOAT16_T__
static_assert(clnum::type_of<decltype(1.0f16)> == CLNUM_F16 &&
              clnum::type_of<decltype(1.0bf16)> == CLNUM_BF16);
#endif

/* Wrong types do not compile. */
template <class In, class Out>
constexpr bool runs = requires(clnum::fft_plan<float, cfloat> plan, In in, Out out) { plan.run(in, out); };
template <class In, class Out>
constexpr bool runs_host =
    requires(clnum::fft_plan<float, cfloat> plan, In in, Out out) { plan.run_host(in, out); };
template <auto &routine, class... Arguments>
constexpr bool takes = std::invocable<decltype(routine), clnum::context, Arguments...>;
using clnum::buffer;
static_assert(runs<buffer<float>, buffer<cfloat>> && runs<cl::Buffer, cl_mem>);
static_assert(!runs<buffer<double>, buffer<cfloat>> && !runs<buffer<float>, clnum::array<float>>);
static_assert(runs_host<const floats, cfloats> && runs_host<std::array<float, 8>, std::span<cfloat>>);
static_assert(!runs_host<floats, const cfloats> && !runs_host<std::vector<double>, cfloats>);
static_assert(takes<clnum::scal, cfloat, buffer<cfloat>> && !takes<clnum::scal, cfloat, buffer<float>>);
static_assert(takes<clnum::copy, buffer<float>, buffer<float>> &&
              !takes<clnum::copy, buffer<float>, buffer<double>>);
static_assert(takes<clnum::nrm2, buffer<cfloat>, buffer<float>> &&
              !takes<clnum::nrm2, buffer<cfloat>, buffer<cfloat>>);
template <class Values>
constexpr bool holds_eigenvalues =
    requires(clnum::solve_plan<cfloat> plan, Values values) { plan.run({.values = values}); };
static_assert(holds_eigenvalues<buffer<float>> && !holds_eigenvalues<buffer<cfloat>>);

void expect(bool holds, source_location place = source_location::current()) {
    if (!holds)
        throw std::logic_error("wrong at line " + std::to_string(place.line()));
}

template <class T>
void expect_near(const std::vector<T> &found, const std::vector<T> &wanted,
                 source_location place = source_location::current()) {
    expect(std::ranges::equal(found, wanted, [](T a, T b) { return std::abs(a - b) < 1e-4F; }), place);
}

void refused(std::string_view complaint, auto call, clnum_status status = CLNUM_ERROR_ARGUMENT,
             source_location place = source_location::current()) {
    try {
        call();
    } catch (const clnum::error &error) {
        std::puts(error.what());
        expect(error.status() == status && std::string_view(error.what()).contains(complaint), place);
        return;
    }
    expect(false, place);
}

template <class Plan>
void refuses(const clnum::context &context, const auto &desc, std::string_view complaint,
             source_location place = source_location::current()) {
    refused(complaint, [&] { return Plan(context, desc); }, CLNUM_ERROR_ARGUMENT, place);
}

void bad_descriptors(const clnum::context &context) {
    using clnum::fft_desc;
    using transform = clnum::fft_plan<cfloat>;
    refused(
        "no such device", [] { return clnum::context({.device = "no such device"}); }, CLNUM_ERROR_NO_DEVICE);
    refuses<transform>(context, fft_desc{}, "shape");
    refuses<transform>(context, fft_desc{.shape = std::vector<size_t>(17, 2)}, "shape: it has more axes");
    refuses<transform>(context, fft_desc{.shape = {4}, .kind = CLNUM_R2C}, "kind: it does not go");
    refuses<transform>(context, fft_desc{.shape = {4, 4}, .input = {.strides = {1}}}, "input: give a stride");
    refuses<transform>(context, fft_desc{.shape = {4}, .output = {.split = true}}, "output: split");
    refuses<transform>(context, fft_desc{.shape = {4}, .options = {.parameters = "unknown=1"}}, "unknown");
    refuses<clnum::fft_plan<float>>(context, fft_desc{.shape = {4}}, "cosine or sine");

    using desc = clnum::scan_desc<int>;
    using scan = clnum::scan_plan<int>;
    refuses<scan>(context, desc{.op = CLNUM_ARGMAX}, "std::uint64_t");
    refuses<scan>(context, desc{.accumulator = CLNUM_I64}, "accumulator");
    refuses<scan>(context, desc{.segments = CLNUM_BY_OFFSETS}, "offsets need");
    refuses<clnum::scan_plan<int, int, int>>(context, desc{.segments = CLNUM_BY_FLAGS}, "flags need");
    refuses<clnum::scan_plan<line, int>>(context, desc{}, "map");
    refuses<clnum::scan_plan<line>>(context, clnum::scan_desc<line>{}, "CLNUM_CUSTOM");
}

void buffers(const clnum::context &context) {
    const buffer data(context, ints{1, 2, 3, 4});
    data.write(std::array{7}, 2);
    data.map()[0] = 5;
    expect(data.size() == 4 && data.read() == ints{5, 2, 7, 4});
    ints two(2);
    data.read(two, 1);
    expect(two == ints{2, 7});
    refused("do not fit", [&] { data.read(two, 3); });
    refused("overflows", [&] { return buffer<double>(context, SIZE_MAX / 4); });
    refused("exceeds", [&] { return buffer<char>(context, SIZE_MAX); }, CLNUM_ERROR_MEMORY);
    expect(buffer<int>(context, 0).read().empty());
}

void lifetimes() {
    cl::Buffer watched;
    std::optional<buffer<int>> last;
    {
        const buffer first(clnum::context(), ints{3});
        watched = cl::Buffer(first.get(), true);
        last = first;
    }
    expect(last->read() == ints{3} && watched.getInfo<CL_MEM_REFERENCE_COUNT>() >= 2);
    last.reset();
    expect(watched.getInfo<CL_MEM_REFERENCE_COUNT>() == 1);
}

void transforms(const clnum::context &context) {
    const floats signal{1, 2, 3, 4};
    cfloats spectrum(3);
    const clnum::fft_plan plan(context, signal, spectrum, {.shape = {4}, .scale = 2});
    plan.run_host(signal, spectrum);
    expect_near(spectrum, {20, {-4, 4}, -4});
    refused("output: the array has 2 elements", [&] { plan.run_host(signal, std::span(spectrum).first(2)); });
    refused("input: the array has 0 elements", [&] { plan.run_host({.output = spectrum}); });

    const buffer input(context, floats{9, 1, 1, 1, 1});
    const buffer<cfloat> output(context, 3);
    plan.run(input.at(1), output);
    expect_near(output.read(), {8, 0, 0});
    refused("input", [&] { plan.run(input.at(2), output); });

    const clnum::fft_plan no_items(context, input, output, {.shape = {4}, .batch = {0}});
    no_items.run(input, output);
    expect_near(output.read(), {8, 0, 0});
}

void beside_opencl_hpp(const clnum::context &outer) {
    const cl::Context opencl(outer.opencl(), true);
    const cl::CommandQueue queue(opencl), other(opencl);
    const clnum::context context({.queue = queue});
    expect(context.queue() == queue.get());
    const cl::Buffer input(opencl, CL_MEM_READ_WRITE, 16), output(opencl, CL_MEM_READ_WRITE, 24);
    const clnum::fft_plan<float, cfloat> plan(context, {.shape = {4}, .scale = 2});

    cl::UserEvent gate(opencl);
    const std::vector<cl::Event> gates{gate};
    cl::Event filled, first;
    clnum::event second;
    queue.enqueueFillBuffer(input, 1.0F, 0, 16, &gates, &filled);
    queue.flush();
    plan.run(input, output, {.wait = {gate, filled}, .done = &first, .queue = other});
    plan.run(input, output, {.wait = std::vector{first}, .done = &second});
    const bool waited = first.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() != CL_COMPLETE;
    gate.setStatus(CL_COMPLETE);
    cl::Event(second.get(), true).wait();
    expect(waited && first.getInfo<CL_EVENT_COMMAND_QUEUE>().get() == other.get());
    cfloats spectrum(3);
    cl::copy(queue, output, spectrum.begin(), spectrum.end());
    expect_near(spectrum, {8, 0, 0});
    refused("wait[0] is NULL", [&] { plan.run(input, output, {.wait = {clnum::event()}}); });
}

void products(const clnum::context &context) {
    const floats values{1, 2, 3, 4};
    floats square{1, 1, 1, 1};
    const clnum::gemm_plan<float> plan(context,
                                       {.m = 2, .n = 2, .k = 2, .a = {.row_stride = 2, .column_stride = 1}});
    plan.run_host(2, values, values, 1, square);
    expect_near(square, {11, 23, 23, 51});
    refused("b: the array has 3", [&] { plan.run_host(1, values, floats(3), 0, square); });
    const buffer a(context, values), c(context, square);
    plan.run(1, a, a, -1, c);
    expect_near(c.read(), {-6, -12, -12, -26});

    clnum::axpy(context, 2, clnum::vector(a.at(1), 2, 2), clnum::vector(c, 2));
    expect_near(c.read(), {-2, -4, -12, -26});
    refused("alpha: its arrays", [&] {
        clnum::axpy(context, 1, a, c, clnum::run_options{.alpha = {.times = buffer<double>(context, 1)}});
    });
}

void solvers(const clnum::context &context) {
    using clnum::solve_desc;
    using solver = clnum::solve_plan<float>;
    /* Two upper triangles, of which the second is indefinite. Nines are not part of either. */
    floats factors{4, 9, 9, 2, 10, 9, 1, 9, 9, 2, 1};
    ints info{-1, -1};
    const solver factor(
        context, {.routine = CLNUM_POTRF, .n = 2, .triangle = CLNUM_UPPER, .a = {.leading = 3}, .batch = 2});
    refused("info: the array has 1",
            [&] { factor.run_host({.a = factors, .info = std::span(info).first(1)}); });
    refused("info", [&] { factor.run_host({.a = factors}); });
    factor.run_host({.a = factors, .info = info});
    expect(info == ints{0, 2});
    expect_near(floats(factors.begin(), factors.begin() + 6), {2, 9, 9, 1, 3, 9});

    /* A batch stride of zero repeats the first factor. */
    const buffer b(context, floats{8, 22, 4, 2});
    solver(context, {.routine = CLNUM_POTRS,
                     .n = 2,
                     .k = 1,
                     .triangle = CLNUM_UPPER,
                     .a = {.leading = 3, .batch_stride = 0},
                     .batch = 2})
        .run({.a = buffer(context, factors), .b = b});
    expect_near(b.read(), {1, 2, 1, 0});

    refuses<solver>(context, solve_desc{.n = 2, .m = 0}, "not 0 x 2");
    refuses<solver>(context, solve_desc{.op = CLNUM_ADJOINT}, "op: ");
    refuses<solver>(context, solve_desc{.side = CLNUM_RIGHT}, "side: ");
    refuses<solver>(context, solve_desc{.values_only = true}, "values_only: ");
}

void reduction_by_keys(const clnum::context &context) {
    const clnum::reduce_plan<short, int, float> plan(context,
                                                     {.length = 4, .initial = 1, .segments = CLNUM_BY_KEYS});
    const std::vector<short> values{30000, 30000, 5, 6};
    const floats marks{256, 256, 512, 512};
    floats keys(4);
    ints sums(4);
    std::uint64_t count = 0;
    plan.run_host({.input = values, .output = sums, .marks = marks, .count = &count, .keys = keys});
    expect(count == 2 && sums[0] == 60001 && sums[1] == 12 && keys[1] == 512);
    refused("marks: the array has 3",
            [&] { plan.run_host({.input = values, .output = sums, .marks = floats(3)}); });
}

void more_transforms(const clnum::context &context) {
    floats real(4), imaginary(4);
    clnum::fft_plan<cfloat, float>(context, {.shape = {4}, .norm = CLNUM_NORMALISED})
        .run_host(cfloats{10, {-2, 2}, -2}, real);
    expect_near(real, {1, 2, 3, 4});
    clnum::fft_plan<float>(context,
                           {.shape = {4}, .inverse = true, .in_place = true, .input = {.split = true}})
        .run_host(
            {.input = real, .output = real, .input_imaginary = imaginary, .output_imaginary = imaginary});
    expect_near(imaginary, {0, -2, 0, 2});
    clnum::fft_plan<float>(context, {.shape = {4}, .kind = CLNUM_DCT2, .input = {.strides = {0}}})
        .run_host(floats{1}, real);
    expect_near(real, {8, 0, 0, 0});

    const buffer data(context, cfloats{1, 1});
    const buffer weights(context, floats{9, 2, 3});
    const clnum::fft_plan<cfloat> weighted(
        context,
        {.shape = {2},
         .in_place = true,
         .load_hook =
             "real2 load_hook(real2 x, long i, global void *w) { return x * ((global real *)w)[i]; }"});
    weighted.run({.input = data, .output = data, .hook_data = weights.at(1)});
    expect_near(data.read(), {5, -1});

    /* The filter delays by one place. */
    const clnum::convolution_plan<float> delay(context, {.fft = {.shape = {4}}, .input_shape = {2}});
    delay.run_host({.input = floats{1, 2}, .output = real, .filter = cfloats{1, {0, -1}, -1}});
    expect_near(real, {0, 1, 2, 0});
    refused("filter: the array has 2",
            [&] { delay.run_host({.input = floats(2), .output = real, .filter = cfloats(2)}); });
}

void more_scans(const clnum::context &context) {
    std::array<line, 2> lines{{{2, 1}, {3, 4}}};
    const clnum::scan_plan<line> compose(
        context, {.op = CLNUM_CUSTOM,
                  .length = 2,
                  .source = "typedef struct { int a, b; } accumulator;"
                            "accumulator identity(void) { return (accumulator){1, 0}; }"
                            "accumulator combine(accumulator f, accumulator g) {"
                            "    return (accumulator){f.a * g.a, f.b * g.a + g.b}; }"});
    compose.run_host(lines, lines);
    expect(lines[1].slope == 6 && lines[1].intercept == 7);
    refused("output", [&] { compose.run_host(lines, std::span(lines).first(1)); });

    indices peak(1);
    clnum::reduce_plan<cfloat, std::uint64_t>(
        context, {.op = CLNUM_ARGMAX,
                  .length = 3,
                  .accumulator = CLNUM_F32,
                  .map = "accumulator map(item x, long i) { return dot(x, x); }"})
        .run_host(cfloats{2, {0, -3}, 1}, peak);
    expect(peak == indices{1});

    const buffer values(context, ints{1, 2, 3, 4}), kept(context, ints(4));
    const buffer<std::uint64_t> count(context, 1);
    clnum::select_plan<int>(
        context, {.length = 4, .partition = true, .predicate = "bool keep(item x, long i) { return x > 3; }"})
        .run({.input = values, .output = kept, .count = count});
    expect(count.read() == indices{1} && kept.read() == ints{4, 1, 2, 3});

    const clnum::reduce_plan<int, int, std::uint64_t> by_offsets(
        context, {.length = 4, .segments = CLNUM_BY_OFFSETS, .segment_count = 1});
    by_offsets.run({.input = values, .output = kept, .marks = buffer(context, indices{0, 5})});
    refused("offset", [&] { by_offsets.finish(); }, CLNUM_ERROR_DATA);
}

void more_blas(const clnum::context &context) {
    const cfloat i{0, 1};
    const buffer x(context, cfloats{3, {0, 4}}), c(context, cfloats(4));
    const buffer<float> norm(context, 1);
    const buffer<std::uint64_t> largest(context, 1);
    clnum::nrm2(context, x, norm);
    clnum::iamax(context, x, largest);
    expect_near(norm.read(), {5});
    expect(largest.read() == indices{1});

    const clnum::matrix column(x, 2, 1), square(c, 2, 2);
    clnum::gemm(context, i, column, column.adjoint(), 0, square);
    expect_near(c.read(), {{0, 9}, -12, 12, {0, 16}});
    clnum::trsm(context, CLNUM_LEFT, 1, square.structured(CLNUM_UNIT_TRIANGULAR, CLNUM_LOWER), column);
    expect_near(x.read(), {3, {36, 4}});
    clnum::scal(context, 6, x, clnum::run_options{.alpha = {.over = c.at(2)}});
    expect_near(x.read(), {1.5F, {18, 2}});

    const buffer numbers(context, floats{2, 3, 5}), results(context, floats(2));
    clnum::gemm_plan<float>(context, {.m = 1, .n = 1, .k = 1, .batch = 2, .indexed = true})
        .run_indexed(1, numbers, numbers, 0, results, buffer(context, indices{0, 1, 1, 1, 2, 0}));
    expect_near(results.read(), {15, 6});
}

void more_solvers(const clnum::context &context) {
    using solver = clnum::solve_plan<float>;
    ints pivots(2), info(1);
    floats a{1, 2, 3, 4}, tau(1), values(2);
    solver(context, {.routine = CLNUM_GETRF, .n = 2}).run_host({.a = a, .pivots = pivots, .info = info});
    expect(pivots == ints{2, 2});
    a = {3, 4};
    solver(context, {.routine = CLNUM_GEQRF, .n = 1, .m = 2}).run_host({.a = a, .tau = tau, .info = info});
    expect_near(tau, {1.6F});
    a = {2, 1, 1, 2};
    solver(context, {.routine = CLNUM_SYEVD, .n = 2}).run_host({.a = a, .values = values, .info = info});
    expect_near(values, {1, 3});
}

void own_kernel(const clnum::context &context) {
    const clnum::kernel built = context.build<cfloat>("kernel void f(global element *x) { x->y = 2; }", "f");
    const buffer data(context, cfloats{1});
    cl::Kernel kernel(built.get(), true);
    kernel.setArg(0, cl::Buffer(data.get(), true));
    cl::CommandQueue(context.queue(), true).enqueueNDRangeKernel(kernel, cl::NullRange, 1);
    expect_near(data.read(), {{1, 2}});
    refused(
        "undeclared", [&] { context.build<float>("kernel void f() { undeclared; }", "f"); },
        CLNUM_ERROR_BUILD);
}

} // namespace

int main() try {
    const clnum::context context;
    lifetimes();
    for (auto test :
         {bad_descriptors, buffers, transforms, beside_opencl_hpp, products, solvers, reduction_by_keys})
        test(context);
    if (std::getenv("TEST_COUNT"))
        for (auto test : {more_transforms, more_scans, more_blas, more_solvers, own_kernel})
            test(context);
    std::puts("all as expected");
} catch (const std::exception &error) {
    std::puts(error.what());
    return 1;
}

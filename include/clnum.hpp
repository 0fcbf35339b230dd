/* libclnum for C++23: an optional layer on clnum.h, which documents the fields and routines.
 *
 * Rules that hold throughout:
 * - A failure throws clnum::error. Element types are template arguments, so a wrong one does not compile.
 * - Copies of a context, buffer, plan or event share one object, and the last one releases it. get() lends
 *   the C handle. Arrays, vectors and matrices only view a buffer.
 * - A descriptor owns its strings and lists, and a zero that you write in it means zero.
 * - Wherever an OpenCL handle is taken, so is an object whose get() gives one, such as a cl::Buffer.
 */
#ifndef CLNUM_HPP
#define CLNUM_HPP

#if __cplusplus <= 202002L
#error "clnum.hpp needs C++23: compile with -std=c++23, or include clnum.h, which needs only C++17"
#else

#include "clnum.h"

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace clnum {

/* ---- Errors and types ---- */

class error : public std::runtime_error {
  public:
    error(clnum_status status, const std::string &message) : runtime_error(message), status_(status) {}
    clnum_status status() const noexcept { return status_; }

  private:
    clnum_status status_;
};

/** Throws if a function of clnum.h failed. */
inline void check(clnum_status status) {
    if (status != CLNUM_OK)
        throw error(status, clnum_error_message());
}

namespace detail {

inline void require(bool holds, const char *name, const char *complaint) {
    if (!holds)
        throw error(CLNUM_ERROR_ARGUMENT, std::string(name) + ": " + complaint);
}

template <class T> struct real_part : std::type_identity<T> {};
template <class T> struct real_part<std::complex<T>> : std::type_identity<T> {};
template <class T> using real = typename real_part<T>::type;
template <class T> constexpr bool is_complex = !std::is_same_v<T, real<T>>;

consteval clnum_type integer_type(size_t bytes, bool is_signed) {
    switch (bytes) {
    case 1: return is_signed ? CLNUM_I8 : CLNUM_U8;
    case 2: return is_signed ? CLNUM_I16 : CLNUM_U16;
    case 4: return is_signed ? CLNUM_I32 : CLNUM_U32;
    case 8: return is_signed ? CLNUM_I64 : CLNUM_U64;
    default: return CLNUM_DEFAULT_TYPE;
    }
}

template <class T> consteval clnum_type deduce_type() {
    if constexpr (std::is_integral_v<T>)
        return integer_type(sizeof(T), std::is_signed_v<T>);
    else if constexpr (std::is_floating_point_v<real<T>>)
        switch (std::numeric_limits<real<T>>::digits) {
        case 8: return is_complex<T> ? CLNUM_DEFAULT_TYPE : CLNUM_BF16;
        case 11: return is_complex<T> ? CLNUM_DEFAULT_TYPE : CLNUM_F16;
        case 24: return is_complex<T> ? CLNUM_CF32 : CLNUM_F32;
        case 53: return is_complex<T> ? CLNUM_CF64 : CLNUM_F64;
        default: break;
        }
    return CLNUM_DEFAULT_TYPE;
}

} // namespace detail

/** The library's name for T, or CLNUM_DEFAULT_TYPE if it has none. Specialise it for a half of your own. */
template <class T> constexpr clnum_type type_of = detail::deduce_type<T>();

template <class T>
concept number = type_of<T> != CLNUM_DEFAULT_TYPE;

/** What a buffer can hold: numbers, or the records of your own operators. */
template <class T>
concept element = std::is_trivially_copyable_v<T>;

/* ---- Handles ---- */

/** Takes over one reference to a C handle. */
template <class Handle, auto release> class shared {
  public:
    shared() = default;
    explicit shared(Handle handle) {
        if (handle)
            owner_.reset(handle, release);
    }
    Handle get() const noexcept { return owner_.get(); }

  private:
    std::shared_ptr<std::remove_pointer_t<Handle>> owner_;
};

using event = shared<cl_event, clReleaseEvent>;
using kernel = shared<cl_kernel, clReleaseKernel>;

namespace detail {

template <class Owner, class Handle>
concept lends = std::convertible_to<Owner, Handle> || requires(const Owner &owner) {
    { owner.get() } -> std::same_as<Handle>;
};

template <class Handle> struct borrowed {
    Handle handle = nullptr; // NOLINT(misc-non-private-member-variables-in-classes): a plain record
    borrowed() = default;
    template <lends<Handle> Owner> borrowed(const Owner &owner) {
        if constexpr (std::convertible_to<Owner, Handle>)
            handle = owner;
        else
            handle = owner.get();
    }
};

/* Calls a function that returns a handle through its last argument. */
template <class Handle, class... Arguments> Handle create(auto function, Arguments... arguments) {
    Handle handle = nullptr;
    check(function(arguments..., &handle));
    return handle;
}

inline const char *c_string(const std::string &text) {
    return text.empty() ? nullptr : text.c_str();
}

} // namespace detail

/* ---- Contexts ---- */

struct context_desc {
    std::string device{};
    detail::borrowed<cl_command_queue> queue{};
    std::string kernels{}, cache_directory{};
    std::optional<size_t> cache_bytes{};
    std::string tuning_directory{};
    bool no_disk_cache = false;
};

class context : public shared<clnum_context *, clnum_context_release> {
  public:
    context() : context(context_desc{}) {}
    explicit context(const context_desc &desc) : shared(create(desc)) {}

    void finish() const { check(clnum_context_finish(get())); }
    cl_context opencl() const { return clnum_context_opencl(get()); }
    cl_command_queue queue() const { return clnum_context_queue(get()); }
    const clnum_device_info *device() const { return clnum_context_device(get()); }

    template <number T> kernel build(const std::string &source, const std::string &name) const {
        return kernel(
            detail::create<cl_kernel>(clnum_kernel_build, get(), type_of<T>, source.c_str(), name.c_str()));
    }

  private:
    static clnum_context *create(const context_desc &desc) {
        clnum_context_desc c{};
        c.device = detail::c_string(desc.device);
        c.queue = desc.queue.handle;
        c.kernels = detail::c_string(desc.kernels);
        c.cache_directory = detail::c_string(desc.cache_directory);
        c.cache_bytes = desc.cache_bytes ? clnum_count(*desc.cache_bytes) : 0;
        c.tuning_directory = detail::c_string(desc.tuning_directory);
        c.no_disk_cache = desc.no_disk_cache;
        return detail::create<clnum_context *>(clnum_context_create, &c);
    }
};

/* ---- Buffers and their views. Sizes and offsets count elements. ---- */

template <element T> class buffer;

namespace detail {

template <class Owner>
concept typed = requires { typename Owner::element_type; };

template <class Data> struct elements : std::type_identity<std::ranges::range_value_t<const Data>> {};
template <typed Data> struct elements<Data> : std::remove_const<typename Data::element_type> {};
template <class Data> using element_of = typename elements<Data>::type;

template <class Owner, class T>
concept holds = lends<Owner, cl_mem> && (!typed<Owner> || std::same_as<typename Owner::element_type, T>);

} // namespace detail

/** Device data from an offset on. A cl_mem or cl::Buffer has no type, and passes for any T. */
template <element T> struct array : clnum_array {
    using element_type = T;
    array() : clnum_array{} {}
    template <detail::holds<T> Buffer>
    array(const Buffer &memory, size_t first = 0)
        : clnum_array{detail::borrowed<cl_mem>(memory).handle, first} {}
};
template <class T> array(buffer<T>, size_t = 0) -> array<T>;

template <element T> class buffer : public shared<cl_mem, clnum_buffer_release> {
  public:
    using element_type = T;
    /** Not initialised. */
    buffer(const context &owner, size_t size) : buffer(owner, size, nullptr) {}
    buffer(const context &owner, std::span<const T> host) : buffer(owner, host.size(), host.data()) {}

    size_t size() const noexcept { return size_; }
    array<T> at(size_t offset) const { return {*this, offset}; }

    void write(std::span<const T> host, size_t offset = 0) const {
        check(clnum_buffer_write(context_.get(), get(), bytes(offset), host.size_bytes(), host.data()));
    }
    void read(std::span<T> host, size_t offset = 0) const {
        check(clnum_buffer_read(context_.get(), get(), bytes(offset), host.size_bytes(), host.data()));
    }
    std::vector<T> read() const {
        std::vector<T> host(size_);
        read(host);
        return host;
    }

    /** The whole buffer, mapped for as long as the pointer lives. */
    std::shared_ptr<T[]> map() const {
        void *host = detail::create<void *>(clnum_buffer_map, context_.get(), get(), size_t{0}, bytes(size_));
        return {static_cast<T *>(host),
                [self = *this](T *mapped) { clnum_buffer_unmap(self.context_.get(), self.get(), mapped); }};
    }

  private:
    buffer(const context &owner, size_t size, const T *contents)
        : shared(detail::create<cl_mem>(clnum_buffer_create, owner.get(), bytes(size), contents)),
          context_(owner), size_(size) {}
    static size_t bytes(size_t count) {
        detail::require(count <= SIZE_MAX / sizeof(T), "buffer", "the size or offset overflows");
        return count * sizeof(T);
    }
    context context_;
    size_t size_;
};
template <std::ranges::contiguous_range Range>
buffer(context, Range &&) -> buffer<std::ranges::range_value_t<Range>>;

template <number T> struct vector : clnum_vector {
    using element_type = T;
    vector(const clnum::buffer<T> &whole) : vector(whole, whole.size()) {}
    vector(array<T> data, size_t size, ptrdiff_t step = 1)
        : clnum_vector{data.buffer, data.offset, size, step} {}
};
template <detail::typed Data> vector(Data, size_t, ptrdiff_t = 1) -> vector<typename Data::element_type>;

/** General and column-major, until a method or a field of clnum_matrix says otherwise. */
template <number T> struct matrix : clnum_matrix {
    using element_type = T;
    matrix(array<T> data, size_t m, size_t n, std::optional<size_t> leading_dimension = {})
        : clnum_matrix(
              clnum_matrix_of(data.buffer, data.offset, m, n, leading_dimension.value_or(m ? m : 1))) {}
    explicit matrix(const clnum_matrix &untyped) : clnum_matrix(untyped) {}

    [[nodiscard]] matrix transposed() const { return matrix(clnum_transposed(*this)); }
    [[nodiscard]] matrix adjoint() const { return matrix(clnum_adjoint(*this)); }
    [[nodiscard]] matrix structured(clnum_structure kind, clnum_triangle stored) const {
        return matrix(clnum_structured(*this, kind, stored));
    }
};
template <detail::typed Data> matrix(Data, size_t, size_t, size_t = 0) -> matrix<typename Data::element_type>;

/** A factor of an operation on T: any real number or, if T is complex, any complex one. */
template <number T> struct scalar : clnum_scalar {
    template <class Real>
        requires std::is_arithmetic_v<Real>
    scalar(Real value) : clnum_scalar{static_cast<double>(value), 0} {}
    template <class Real>
        requires detail::is_complex<T>
    scalar(std::complex<Real> value)
        : clnum_scalar{static_cast<double>(value.real()), static_cast<double>(value.imag())} {}
};

/* ---- Options of a run ---- */

namespace detail {

// NOLINTBEGIN(misc-non-private-member-variables-in-classes): plain records, with conversions
struct wait_list {
    std::vector<cl_event> events;
    wait_list() = default;
    wait_list(std::initializer_list<borrowed<cl_event>> list) : wait_list(std::span(list)) {}
    template <std::ranges::input_range Range> wait_list(const Range &range) {
        for (const borrowed<cl_event> each : range)
            events.push_back(each.handle);
    }
};

struct event_target {
    void *target = nullptr;
    void (*assign)(void *, cl_event) = nullptr;
    event_target() = default;
    template <lends<cl_event> Event>
    event_target(Event *place)
        : target(place), assign([](void *to, cl_event done) { *static_cast<Event *>(to) = Event(done); }) {}
};

/* An array of any type, which it remembers if it is known. */
struct any_array : clnum_array {
    clnum_type type = CLNUM_DEFAULT_TYPE;
    size_t element_bytes = 1;
    any_array() : clnum_array{} {}
    template <lends<cl_mem> Buffer>
        requires(!typed<Buffer>)
    any_array(const Buffer &memory) : clnum_array(array<std::byte>(memory)) {}
    template <class T>
    any_array(array<T> data) : clnum_array(data), type(type_of<T>), element_bytes(sizeof(T)) {}
    template <class T> any_array(const clnum::buffer<T> &whole) : any_array(whole.at(0)) {}
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

} // namespace detail

struct ratio {
    detail::any_array times{}, over{};
};

struct run_options {
    detail::wait_list wait{};    /**< Events in braces, or a range of them. */
    detail::event_target done{}; /**< The address of a clnum::event, cl::Event or cl_event. */
    detail::borrowed<cl_command_queue> queue{};
    ratio alpha{}, beta{};
};

namespace detail {

inline clnum_ratio to_c(const ratio &factor, clnum_type type, const char *name) {
    const clnum_type wanted = type == CLNUM_F16 || type == CLNUM_BF16 ? CLNUM_F32 : type;
    for (const any_array &part : {factor.times, factor.over})
        require(!part.type || part.type == wanted, name, "its arrays are not of the operation's type");
    return {factor.times, factor.over};
}

/* Calls a function whose last argument is its events, for an operation on T. */
template <class T> void enqueue(const run_options &options, auto function, const auto &...arguments) {
    cl_event done = nullptr;
    clnum_run_options c{};
    c.events = {static_cast<cl_uint>(options.wait.events.size()),
                options.wait.events.empty() ? nullptr : options.wait.events.data(),
                options.done.target ? &done : nullptr};
    c.queue = options.queue.handle;
    c.alpha = to_c(options.alpha, type_of<T>, "alpha");
    c.beta = to_c(options.beta, type_of<T>, "beta");
    check(function(arguments..., clnum_with(&c)));
    if (options.done.target)
        options.done.assign(options.done.target, done);
}

} // namespace detail

/* ---- Descriptors. They lack the fields that follow from a plan's types. ---- */

struct plan_options {
    clnum_effort effort = CLNUM_EFFORT_DEFAULT;
    bool caller_scratch = false;
    std::string parameters{};
    std::optional<double> tuning_seconds{};
};

struct fft_layout {
    std::vector<ptrdiff_t> strides{}, batch_strides{};
    bool split = false;
};

struct fft_desc {
    std::vector<size_t> shape{}, batch{};
    std::optional<clnum_fft_kind> kind{}; /**< Only cosine and sine transforms need it. */
    std::vector<clnum_fft_kind> axis_kinds{};
    bool inverse = false, in_place = false;
    fft_layout input{}, output{};
    clnum_fft_norm norm = CLNUM_UNNORMALISED;
    double scale = 1;
    std::string load_hook{}, store_hook{};
    plan_options options{};
};

struct convolution_desc {
    fft_desc fft{};
    std::vector<size_t> input_shape{}, output_shape{};
    bool correlate = false, filter_per_item = false;
};

struct layout {
    std::optional<ptrdiff_t> row_stride{}, column_stride{}, batch_stride{};
    bool conjugate = false;
};

struct gemm_desc {
    size_t m = 0, n = 0, k = 0;
    layout a{}, b{}, c{};
    size_t batch = 1;
    bool indexed = false;
    plan_options options{};
};

struct solve_layout {
    std::optional<size_t> leading{}, batch_stride{};
};

struct solve_desc {
    clnum_solver routine = CLNUM_POTRF;
    size_t n = 0;
    std::optional<size_t> m{};
    size_t k = 0;
    clnum_triangle triangle = CLNUM_LOWER;
    clnum_transposition op = CLNUM_AS_IS;
    clnum_side side = CLNUM_LEFT;
    bool values_only = false;
    solve_layout a{}, b{};
    size_t batch = 1;
    plan_options options{};
};

struct lines {
    std::optional<ptrdiff_t> stride{}, line_stride{};
};

template <class Out> struct scan_desc {
    clnum_operator op = CLNUM_SUM;
    size_t length = 0;
    bool exclusive = false, reproducible = false;
    /** For CLNUM_ARGMIN and CLNUM_ARGMAX: the type in which to compare. Others combine in the output's. */
    clnum_type accumulator = CLNUM_DEFAULT_TYPE;
    std::optional<Out> initial{};
    size_t batch = 1;
    lines input{}, output{};
    clnum_segments segments = CLNUM_UNSEGMENTED;
    size_t segment_count = 0;
    std::string source{}, map{};
    plan_options options{};
};

struct select_desc {
    size_t length = 0;
    bool partition = false;
    std::string predicate{};
    plan_options options{};
};

/* C's descriptors point into these, and take a plain zero for the default. */
namespace detail {

template <class T, size_t room> void fill(T (&to)[room], const std::vector<T> &from, const char *name) {
    require(from.size() <= room, name, "it has more axes than the library allows");
    for (size_t i = 0; i < from.size(); i++)
        if constexpr (std::is_same_v<T, size_t>)
            to[i] = clnum_count(from[i]);
        else if constexpr (std::is_same_v<T, ptrdiff_t>)
            to[i] = clnum_stride(from[i]);
        else
            to[i] = from[i];
}

inline ptrdiff_t to_c(std::optional<ptrdiff_t> stride) {
    return stride ? clnum_stride(*stride) : 0;
}

inline size_t to_c(std::optional<size_t> count) {
    return count ? clnum_count(*count) : 0;
}

inline clnum_layout to_c(const layout &given) {
    return {to_c(given.row_stride), to_c(given.column_stride), to_c(given.batch_stride), given.conjugate};
}

inline clnum_plan_options to_c(const plan_options &options) {
    clnum_plan_options c{};
    c.effort = options.effort;
    c.caller_scratch = options.caller_scratch;
    c.parameters = c_string(options.parameters);
    c.tuning_seconds = options.tuning_seconds ? clnum_amount(*options.tuning_seconds) : 0;
    return c;
}

inline clnum_fft_layout to_c(const fft_layout &given, const fft_desc &desc, const char *name) {
    require(
        (given.strides.empty() && given.batch_strides.empty()) ||
            (given.strides.size() == desc.shape.size() && given.batch_strides.size() == desc.batch.size()),
        name, "give a stride for each axis of `shape` and of `batch`, or none");
    clnum_fft_layout c{};
    fill(c.strides, given.strides, "strides");
    fill(c.batch_strides, given.batch_strides, "batch_strides");
    c.split = given.split;
    return c;
}

template <class T> clnum_fft_desc to_c(const fft_desc &desc, clnum_fft_kind usual_kind) {
    static_assert(type_of<real<T>> == CLNUM_F32 || type_of<real<T>> == CLNUM_F64,
                  "transforms are of float or double, real or complex");
    clnum_fft_desc c{};
    c.precision = type_of<real<T>>;
    fill(c.shape, desc.shape, "shape");
    fill(c.batch, desc.batch, "batch");
    c.kind = desc.kind.value_or(usual_kind);
    fill(c.axis_kinds, desc.axis_kinds, "axis_kinds");
    c.inverse = desc.inverse;
    c.in_place = desc.in_place;
    c.input = to_c(desc.input, desc, "input");
    c.output = to_c(desc.output, desc, "output");
    c.norm = desc.norm;
    c.scale = clnum_amount(desc.scale);
    c.load_hook = c_string(desc.load_hook);
    c.store_hook = c_string(desc.store_hook);
    c.options = to_c(desc.options);
    return c;
}

/* Whether the input and the output hold complex numbers, interleaved or split. */
template <class In, class Out> std::pair<bool, bool> complex_sides(const fft_desc &desc) {
    const bool inherits = desc.in_place && desc.output.strides.empty() && std::is_same_v<In, Out>;
    const bool split_output = desc.output.split || (inherits && desc.input.split);
    require(!(is_complex<In> && desc.input.split), "input", "split arrays are of a real type");
    require(!(is_complex<Out> && split_output), "output", "split arrays are of a real type");
    return {is_complex<In> || desc.input.split, is_complex<Out> || split_output};
}

template <class In, class Out> clnum_fft_desc to_c(const fft_desc &desc) {
    static_assert(std::is_same_v<real<In>, real<Out>>, "a transform's input and output have one precision");
    const auto [from_complex, to_complex] = complex_sides<In, Out>(desc);
    const clnum_fft_kind kind = from_complex == to_complex ? CLNUM_C2C : to_complex ? CLNUM_R2C : CLNUM_C2R;
    if (from_complex || to_complex)
        require(desc.kind.value_or(kind) == kind, "kind", "it does not go with the plan's types");
    else
        require(desc.kind >= CLNUM_DCT1, "kind", "from real to real, it must be a cosine or sine kind");
    return to_c<In>(desc, kind);
}

template <class T> clnum_convolution_desc to_c(const convolution_desc &desc) {
    const auto [from_complex, to_complex] = complex_sides<T, T>(desc.fft);
    const clnum_fft_kind kind = from_complex ? CLNUM_C2C : CLNUM_R2C;
    require(from_complex == to_complex, "split", "the input and the output have one type, so set it on both");
    require(desc.fft.kind.value_or(kind) == kind, "kind", "it does not go with the plan's types");
    clnum_convolution_desc c{};
    c.fft = to_c<T>(desc.fft, kind);
    fill(c.input_shape, desc.input_shape, "input_shape");
    fill(c.output_shape, desc.output_shape, "output_shape");
    c.correlate = desc.correlate;
    c.filter_per_item = desc.filter_per_item;
    return c;
}

template <class T> clnum_gemm_desc to_c(const gemm_desc &desc) {
    return {type_of<T>,
            desc.m,
            desc.n,
            desc.k,
            to_c(desc.a),
            to_c(desc.b),
            to_c(desc.c),
            clnum_count(desc.batch),
            desc.indexed,
            to_c(desc.options),
            {}};
}

template <class T> clnum_solve_desc to_c(const solve_desc &desc) {
    static_assert(type_of<real<T>> == CLNUM_F32 || type_of<real<T>> == CLNUM_F64,
                  "solvers are of float or double, real or complex");
    clnum_solve_desc c{};
    c.type = type_of<T>;
    c.routine = desc.routine;
    c.n = desc.n;
    c.m = to_c(desc.m);
    c.k = desc.k;
    c.triangle = desc.triangle;
    c.op = desc.op;
    c.side = desc.side;
    c.values_only = desc.values_only;
    c.a = {to_c(desc.a.leading), to_c(desc.a.batch_stride)};
    c.b = {to_c(desc.b.leading), to_c(desc.b.batch_stride)};
    c.batch = clnum_count(desc.batch);
    c.options = to_c(desc.options);
    return c;
}

template <class In, class Out, class Mark> clnum_scan_desc to_c(const scan_desc<Out> &desc) {
    const bool custom = desc.op == CLNUM_CUSTOM, mapped = !desc.map.empty(),
               finds_index = desc.op == CLNUM_ARGMIN || desc.op == CLNUM_ARGMAX;
    require(custom || number<Out>, "op", "only CLNUM_CUSTOM gives records");
    require(mapped || (custom ? std::is_same_v<In, Out> : number<In>), "map",
            "it is needed to turn the input's type into the output's");
    require(!finds_index || type_of<Out> == CLNUM_U64, "op", "it gives indices, whose type is std::uint64_t");
    require(finds_index || !desc.accumulator || desc.accumulator == type_of<Out>, "accumulator",
            "it is the plan's output type");
    require(desc.segments != CLNUM_BY_FLAGS || sizeof(Mark) == 1, "segments",
            "flags need a Mark of one byte");
    require(desc.segments != CLNUM_BY_OFFSETS || type_of<Mark> == CLNUM_U64, "segments",
            "offsets need std::uint64_t as the plan's Mark");
    clnum_scan_desc c{};
    c.type = type_of<In>;
    c.op = desc.op;
    c.length = desc.length;
    c.exclusive = desc.exclusive;
    c.reproducible = desc.reproducible;
    c.accumulator = custom || finds_index ? desc.accumulator : type_of<Out>;
    c.initial = desc.initial ? &*desc.initial : nullptr;
    c.batch = clnum_count(desc.batch);
    c.input = {to_c(desc.input.stride), to_c(desc.input.line_stride)};
    c.output = {to_c(desc.output.stride), to_c(desc.output.line_stride)};
    c.segments = desc.segments;
    c.segment_count = desc.segment_count;
    c.key_type = desc.segments == CLNUM_BY_KEYS ? type_of<Mark> : CLNUM_DEFAULT_TYPE;
    c.source = c_string(desc.source);
    c.accumulator_bytes = custom ? sizeof(Out) : 0;
    c.map = c_string(desc.map);
    c.item_bytes = mapped && !number<In> ? sizeof(In) : 0;
    c.options = to_c(desc.options);
    return c;
}

template <class T> clnum_select_desc to_c(const select_desc &desc) {
    return {
        type_of<T>,         desc.length, desc.partition, c_string(desc.predicate), number<T> ? 0 : sizeof(T),
        to_c(desc.options), {}};
}

} // namespace detail

/* ---- Plans. run() enqueues; run_host() checks the sizes of its ranges, and waits. ---- */

class plan : public shared<clnum_plan *, clnum_plan_release> {
  public:
    void finish() const { check(clnum_plan_finish(get())); }
    std::string description() const { return clnum_plan_description(get()); }
    size_t scratch_bytes() const { return clnum_plan_scratch_bytes(get()); }
    void set_scratch(detail::borrowed<cl_mem> scratch) const {
        check(clnum_plan_set_scratch(get(), scratch.handle));
    }

  protected:
    plan(auto planner, const context &owner, const auto &desc)
        : shared(detail::create<clnum_plan *>(planner, owner.get(), &desc)) {}

    /* Records are measured in bytes. */
    template <class T> T *checked(const char *name, std::span<T> host) const {
        using Plain = std::remove_const_t<T>;
        check(number<Plain> ? clnum_plan_check_array(get(), name, type_of<Plain>, host.size())
                            : clnum_plan_check_array(get(), name, CLNUM_U8, host.size_bytes()));
        return host.data();
    }
    template <class T> T *checked_if_given(const char *name, std::span<T> host) const {
        return host.empty() ? nullptr : checked(name, host);
    }
    /* Marks and keys are only bits to the library. */
    template <class T> T *checked_bits(const char *name, std::span<T> host) const {
        if (host.empty())
            return nullptr;
        check(clnum_plan_check_array(get(), name, detail::integer_type(sizeof(T), false), host.size()));
        return host.data();
    }
};

template <class In, class Out> struct fft_arrays {
    array<In> input{};
    array<Out> output{};
    array<In> input_imaginary{};
    array<Out> output_imaginary{};
    array<std::complex<detail::real<In>>> filter{};
    detail::any_array hook_data{};
};

template <class In, class Out> struct fft_host_arrays {
    std::span<const In> input{};
    std::span<Out> output{};
    std::span<const In> input_imaginary{};
    std::span<Out> output_imaginary{};
    std::span<const std::complex<detail::real<In>>> filter{};
    std::span<std::byte> hook_data{};
};

template <class T> struct solve_arrays {
    array<T> a{}, b{};
    array<std::int32_t> pivots{};
    array<T> tau{};
    array<detail::real<T>> values{};
    array<std::int32_t> info{};
};

template <class T> struct solve_host_arrays {
    std::span<T> a{}, b{};
    std::span<std::int32_t> pivots{};
    std::span<T> tau{};
    std::span<detail::real<T>> values{};
    std::span<std::int32_t> info{};
};

template <class In, class Out, class Mark> struct scan_arrays {
    array<In> input{};
    array<Out> output{};
    array<Mark> marks{};
    array<std::uint64_t> count{};
    array<Mark> keys{};
};

template <class In, class Out, class Mark> struct scan_host_arrays {
    std::span<const In> input{};
    std::span<Out> output{};
    std::span<const Mark> marks{};
    std::uint64_t *count = nullptr;
    std::span<Mark> keys{};
};

namespace detail {

template <class In, class Out> class fft_runner : public plan {
  public:
    void run(const fft_arrays<In, Out> &arrays, const run_options &options = {}) const {
        const any_array &data = arrays.hook_data;
        const clnum_fft_arrays c{arrays.input,           arrays.output,
                                 arrays.input_imaginary, arrays.output_imaginary,
                                 arrays.filter,          {data.buffer, data.offset * data.element_bytes}};
        enqueue<In>(options, clnum_fft_run, get(), &c);
    }
    void run(array<In> input, array<Out> output, const run_options &options = {}) const {
        run({.input = input, .output = output}, options);
    }
    void run_host(const fft_host_arrays<In, Out> &arrays) const {
        const clnum_fft_host_arrays c{checked("input", arrays.input),
                                      checked("output", arrays.output),
                                      checked_if_given("input_imaginary", arrays.input_imaginary),
                                      checked_if_given("output_imaginary", arrays.output_imaginary),
                                      checked_if_given("filter", arrays.filter),
                                      arrays.hook_data.data(),
                                      arrays.hook_data.size()};
        check(clnum_fft_run_host(get(), &c));
    }
    void run_host(std::span<const In> input, std::span<Out> output) const {
        run_host({.input = input, .output = output});
    }

  protected:
    using plan::plan;
};

template <class In, class Out, class Mark> class scan_runner : public plan {
  public:
    void run(const scan_arrays<In, Out, Mark> &arrays, const run_options &options = {}) const {
        const clnum_scan_arrays c{arrays.input, arrays.output, arrays.marks, arrays.count, arrays.keys};
        enqueue<In>(options, clnum_scan_run, get(), &c);
    }
    void run(array<In> input, array<Out> output, const run_options &options = {}) const {
        run({.input = input, .output = output}, options);
    }
    void run_host(const scan_host_arrays<In, Out, Mark> &arrays) const {
        const clnum_scan_host_arrays c{checked("input", arrays.input), checked("output", arrays.output),
                                       checked_bits("marks", arrays.marks), arrays.count,
                                       checked_bits("keys", arrays.keys)};
        check(clnum_scan_run_host(get(), &c));
    }
    void run_host(std::span<const In> input, std::span<Out> output) const {
        run_host({.input = input, .output = output});
    }

  protected:
    using plan::plan;
};

} // namespace detail

/** From real to complex is CLNUM_R2C, and the reverse CLNUM_C2R. A split side has a real type. */
template <number In, number Out = In> struct fft_plan : detail::fft_runner<In, Out> {
    fft_plan(const context &owner, const fft_desc &desc)
        : detail::fft_runner<In, Out>(clnum_fft_plan, owner, detail::to_c<In, Out>(desc)) {}
    /** Takes its types from two buffers or ranges, which it neither reads nor keeps. */
    template <class Input, class Output>
        requires std::same_as<detail::element_of<Input>, In> && std::same_as<detail::element_of<Output>, Out>
    fft_plan(const context &owner, const Input &, const Output &, const fft_desc &desc)
        : fft_plan(owner, desc) {}
};
template <class Input, class Output>
fft_plan(context, const Input &, const Output &, fft_desc)
    -> fft_plan<detail::element_of<Input>, detail::element_of<Output>>;

template <number T> struct convolution_plan : detail::fft_runner<T, T> {
    convolution_plan(const context &owner, const convolution_desc &desc)
        : detail::fft_runner<T, T>(clnum_convolution_plan, owner, detail::to_c<T>(desc)) {}
};

/** Mark is the type of the flags, offsets or keys. */
template <element In, element Out = In, number Mark = std::uint8_t>
struct scan_plan : detail::scan_runner<In, Out, Mark> {
    scan_plan(const context &owner, const scan_desc<Out> &desc)
        : detail::scan_runner<In, Out, Mark>(clnum_scan_plan, owner, detail::to_c<In, Out, Mark>(desc)) {}
};

template <element In, element Out = In, number Mark = std::uint8_t>
struct reduce_plan : detail::scan_runner<In, Out, Mark> {
    reduce_plan(const context &owner, const scan_desc<Out> &desc)
        : detail::scan_runner<In, Out, Mark>(clnum_reduce_plan, owner, detail::to_c<In, Out, Mark>(desc)) {}
};

template <element T> struct select_plan : detail::scan_runner<T, T, std::uint8_t> {
    select_plan(const context &owner, const select_desc &desc)
        : detail::scan_runner<T, T, std::uint8_t>(clnum_select_plan, owner, detail::to_c<T>(desc)) {}
};

template <number T> struct gemm_plan : plan {
    gemm_plan(const context &owner, const gemm_desc &desc)
        : plan(clnum_gemm_plan, owner, detail::to_c<T>(desc)) {}

    void run(scalar<T> alpha, array<T> a, array<T> b, scalar<T> beta, array<T> c,
             const run_options &options = {}) const {
        detail::enqueue<T>(options, clnum_gemm_run, get(), alpha, a, b, beta, c);
    }
    void run_indexed(scalar<T> alpha, array<T> a, array<T> b, scalar<T> beta, array<T> c,
                     array<std::uint64_t> offsets, const run_options &options = {}) const {
        detail::enqueue<T>(options, clnum_gemm_run_indexed, get(), alpha, a, b, beta, c, offsets);
    }
    void run_host(scalar<T> alpha, std::span<const T> a, std::span<const T> b, scalar<T> beta,
                  std::span<T> c) const {
        check(clnum_gemm_run_host(get(), alpha, checked("a", a), checked("b", b), beta, checked("c", c)));
    }
};

/** A singular or indefinite matrix throws nothing: read `info`. */
template <number T> struct solve_plan : plan {
    solve_plan(const context &owner, const solve_desc &desc)
        : plan(clnum_solve_plan, owner, detail::to_c<T>(desc)) {}

    void run(const solve_arrays<T> &arrays, const run_options &options = {}) const {
        const clnum_solve_arrays c{arrays.a, arrays.b, arrays.pivots, arrays.tau, arrays.values, arrays.info};
        detail::enqueue<T>(options, clnum_solve_run, get(), &c);
    }
    void run_host(const solve_host_arrays<T> &arrays) const {
        const clnum_solve_host_arrays c{
            checked_if_given("a", arrays.a),           checked_if_given("b", arrays.b),
            checked_if_given("pivots", arrays.pivots), checked_if_given("tau", arrays.tau),
            checked_if_given("values", arrays.values), checked_if_given("info", arrays.info)};
        check(clnum_solve_run_host(get(), &c));
    }
};

/* ---- BLAS: one-call routines ----
 * Each takes the arguments of its C function, less the type, which is that of the first vector or matrix. A
 * buffer passes for a vector. A run_options may come last. */

namespace detail {

/* What stands for a C parameter in a routine on T that stores a Result. */
template <class C, class T, class Result> struct parameter : std::type_identity<C> {};
template <class T, class R> struct parameter<clnum_scalar, T, R> : std::type_identity<scalar<T>> {};
template <class T, class R> struct parameter<clnum_vector, T, R> : std::type_identity<vector<T>> {};
template <class T, class R> struct parameter<clnum_matrix, T, R> : std::type_identity<matrix<T>> {};
template <class T, class R> struct parameter<clnum_array, T, R> : std::type_identity<array<R>> {};

template <class... Arguments> struct first_element {};
template <class First, class... Rest> struct first_element<First, Rest...> : first_element<Rest...> {};
template <typed First, class... Rest>
struct first_element<First, Rest...> : std::type_identity<typename First::element_type> {};

/* Turns the parameters `Rest` of a C function into those of call(), one by one, up to its events. */
template <auto function, class T, class Result, class Rest, class... Typed> struct typed_routine;
template <auto function, class T, class Result, class Next, class... Rest, class... Typed>
struct typed_routine<function, T, Result, void(Next, Rest...), Typed...>
    : typed_routine<function, T, Result, void(Rest...), Typed..., typename parameter<Next, T, Result>::type> {
};
template <auto function, class T, class Result, class... Typed>
struct typed_routine<function, T, Result, void(const clnum_events *), Typed...> {
    static void call(const context &owner, Typed... arguments, const run_options &options = {}) {
        enqueue<T>(options, function, owner.get(), type_of<T>, arguments...);
    }
};

template <class... Rest>
auto after_type(clnum_status (*)(clnum_context *, clnum_type, Rest...)) -> void (*)(Rest...);

template <auto function, template <class> class Result = std::type_identity_t> struct routine {
    template <class T>
    using on = typed_routine<function, T, Result<T>, std::remove_pointer_t<decltype(after_type(function))>>;

    template <class... Arguments, class T = typename first_element<Arguments...>::type>
    auto operator()(const context &owner, const Arguments &...arguments) const
        -> decltype(on<T>::call(owner, arguments...)) {
        on<T>::call(owner, arguments...);
    }
};

template <class> using wide = double;
template <class> using index = std::uint64_t;

} // namespace detail

inline constexpr detail::routine<clnum_copy> copy;
inline constexpr detail::routine<clnum_swap> swap;
inline constexpr detail::routine<clnum_scal> scal;
inline constexpr detail::routine<clnum_axpy> axpy;
inline constexpr detail::routine<clnum_rot> rot;
inline constexpr detail::routine<clnum_rotm> rotm;
inline constexpr detail::routine<clnum_dot> dot;
inline constexpr detail::routine<clnum_dotc> dotc;
inline constexpr detail::routine<clnum_wide_dot, detail::wide> wide_dot;
inline constexpr detail::routine<clnum_nrm2, detail::real> nrm2;
inline constexpr detail::routine<clnum_asum, detail::real> asum;
inline constexpr detail::routine<clnum_iamax, detail::index> iamax;
inline constexpr detail::routine<clnum_gemv> gemv;
inline constexpr detail::routine<clnum_trmv> trmv;
inline constexpr detail::routine<clnum_trsv> trsv;
inline constexpr detail::routine<clnum_ger> ger;
inline constexpr detail::routine<clnum_gerc> gerc;
inline constexpr detail::routine<clnum_syr> syr;
inline constexpr detail::routine<clnum_syr2> syr2;
inline constexpr detail::routine<clnum_gemm> gemm;
inline constexpr detail::routine<clnum_syrk> syrk;
inline constexpr detail::routine<clnum_syr2k> syr2k;
inline constexpr detail::routine<clnum_trmm> trmm;
inline constexpr detail::routine<clnum_trsm> trsm;
inline constexpr detail::routine<clnum_copy_matrix> copy_matrix;

} // namespace clnum

#endif
#endif

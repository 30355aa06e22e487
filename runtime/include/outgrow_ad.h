// Lets one source work with double and with a class that carries derivatives; docs/differentiation.md explains it. It
// needs C++11 and none of the libraries, so it may come before or after theirs, and a program may keep a copy.
#ifndef OUTGROW_AD_H
#define OUTGROW_AD_H

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <new>
#include <type_traits>
#include <utility>

namespace outgrow { // NOLINT(modernize-concat-nested-namespaces): C++11
namespace ad {

// Specialise it for a type of your own, with: static double primal(const T &).
template <class T, class Enable = void> struct traits {};

namespace detail {

// Of the ways that fit a type, the one with the highest number is taken.
template <int N> struct preference : preference<N - 1> {};
template <> struct preference<0> {};

template <class T> auto primal(const T &x, preference<6>) -> decltype(traits<T>::primal(x)) {
    return traits<T>::primal(x);
}
// Adept's expressions.
template <class T> auto primal(const T &x, preference<5>) -> decltype(+x.scalar_value()) { return x.scalar_value(); }
// ADOL-C, with and without a tape, and CoDiPack.
template <class T> auto primal(const T &x, preference<4>) -> typename std::decay<decltype(x.getValue())>::type {
    return x.getValue();
}
// Sacado.
template <class T> auto primal(const T &x, preference<3>) -> typename std::decay<decltype(x.val())>::type {
    return x.val();
}
// CppAD, whose Value alone refuses while a tape is recording.
template <class T> auto primal(const T &x, preference<2>) -> decltype(Value(Var2Par(x))) { return Value(Var2Par(x)); }
template <class T> auto primal(const T &x, preference<1>) -> typename std::decay<decltype(x.value())>::type {
    return x.value();
}

template <class T, class = void> struct unwrapped {
    using type = typename std::decay<const T>::type;
    static constexpr type of(const T &x) { return x; }
};

// Higher derivatives nest the types.
template <class T> struct unwrapped<T, decltype(void(detail::primal(std::declval<const T &>(), preference<6>())))> {
    using inner = unwrapped<decltype(detail::primal(std::declval<const T &>(), preference<6>()))>;
    using type = typename inner::type;
    static type of(const T &x) { return inner::of(detail::primal(x, preference<6>())); }
};

template <class T> using element = typename std::remove_all_extents<T>::type;

template <class T>
struct is_plain : std::integral_constant<bool, std::is_trivially_copyable<element<T>>::value &&
                                                   std::is_trivially_default_constructible<element<T>>::value> {};

// How many elements each block has that needs its destructors. Blocks come from malloc, so a plain free does no harm.
struct blocks {
    std::mutex lock;
    std::map<const void *, std::size_t> counts;

    static blocks &all() {
        static blocks *const one = new blocks; // outlives static objects that free their arrays
        return *one;
    }
    void add(const void *block, std::size_t count) {
        const std::lock_guard<std::mutex> held(lock);
        counts[block] = count;
    }
    std::size_t take(const void *block) {
        const std::lock_guard<std::mutex> held(lock);
        const std::size_t count = counts[block];
        counts.erase(block);
        return count;
    }
};

template <class T> void assign(T &to, const T &from) { to = from; }

template <class To, class From> void convert(To &to, const From &from, std::true_type /*to a number*/) {
    to = static_cast<To>(unwrapped<From>::of(from));
}
template <class To, class From> void convert(To &to, const From &from, std::false_type /*to a number*/) { to = from; }

template <class To, class From> void assign(To &to, const From &from) { convert(to, from, std::is_arithmetic<To>()); }

} // namespace detail

// The plain number, of a variable or of an expression. Anything else comes back as it is.
template <class T> constexpr typename detail::unwrapped<T>::type value(const T &x) {
    return detail::unwrapped<T>::of(x);
}

template <class To, class From> constexpr To cast(const From &x) { return static_cast<To>(ad::value(x)); }

// Assigns element by element, between plain and active arrays too. They may overlap.
template <class To, class From> To *copy(To *to, const From *from, std::size_t count) {
    const bool backwards = static_cast<const void *>(to) > static_cast<const void *>(from);
    for (std::size_t i = 0; i < count; i++) {
        const std::size_t at = backwards ? count - 1 - i : i;
        detail::assign(to[at], from[at]);
    }
    return to;
}

// In these, sizes count in bytes of `Unit`: the type whose sizeof the caller has multiplied by.
template <class Unit, class To, class From> void *memcpy(To *to, const From *from, std::size_t bytes) {
    return ad::copy(reinterpret_cast<detail::element<To> *>(to), reinterpret_cast<const detail::element<From> *>(from),
                    bytes / sizeof(detail::element<Unit>));
}

template <class Unit, class T> void *memset(T *to, int /*zero*/, std::size_t bytes) {
    for (std::size_t i = 0; i < bytes / sizeof(detail::element<Unit>); i++) {
        reinterpret_cast<detail::element<T> *>(to)[i] = detail::element<T>();
    }
    return to;
}

template <class T, class Unit = T> void *calloc(std::size_t count, std::size_t size) {
    using element = detail::element<T>;
    if (size != 0 && count > static_cast<std::size_t>(-1) / size) {
        return nullptr;
    }
    const std::size_t elements = count * size / sizeof(detail::element<Unit>);
    auto *block = static_cast<element *>(std::calloc(elements, sizeof(element)));
    if (block != nullptr && !detail::is_plain<T>::value) {
        for (std::size_t i = 0; i < elements; i++) {
            new (block + i) element();
        }
        detail::blocks::all().add(block, elements);
    }
    return block;
}

template <class T, class Unit = T> void *malloc(std::size_t bytes) {
    return detail::is_plain<T>::value && sizeof(T) == sizeof(Unit) ? std::malloc(bytes) : ad::calloc<T, Unit>(1, bytes);
}

template <class T> void free(T *block) {
    using element = detail::element<T>;
    for (std::size_t i = detail::is_plain<T>::value ? 0 : detail::blocks::all().take(block); i > 0; i--) {
        reinterpret_cast<element *>(block)[i - 1].~element();
    }
    std::free(block);
}

template <class T, class Unit = T> void *realloc(T *block, std::size_t bytes) {
    using element = detail::element<T>;
    const std::size_t count = bytes / sizeof(detail::element<Unit>);
    if (detail::is_plain<T>::value) {
        return std::realloc(static_cast<void *>(block), count * sizeof(element));
    }
    void *moved = ad::malloc<T, Unit>(bytes);
    if (moved != nullptr) {
        const std::size_t old = detail::blocks::all().take(block);
        ad::copy(static_cast<element *>(moved), reinterpret_cast<element *>(block), old < count ? old : count);
        detail::blocks::all().add(block, old);
        ad::free(block);
    }
    return moved;
}

// The formats are the caller's.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-security"
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

template <class... Values> int printf(const char *format, const Values &...values) {
    return std::printf(format, ad::value(values)...);
}
template <class... Values> int fprintf(std::FILE *file, const char *format, const Values &...values) {
    return std::fprintf(file, format, ad::value(values)...);
}
template <class... Values> int sprintf(char *text, const char *format, const Values &...values) {
    return std::sprintf(text, format, ad::value(values)...);
}
template <class... Values> int snprintf(char *text, std::size_t size, const char *format, const Values &...values) {
    return std::snprintf(text, size, format, ad::value(values)...);
}

#pragma GCC diagnostic pop

} // namespace ad
} // namespace outgrow

#endif

// One function for each hazard. A comment marks each line that must get a finding; the others must stay quiet.
#include "scalar.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#if !defined(ONLY) || ONLY == 1
struct Depth {
    Depth(scalar metres) : metres(metres) {}
    scalar metres;
};

static scalar pressure(const Depth &depth) { return 9.81 * depth.metres; }

scalar conversion(scalar x) {
    const Depth direct(2.0);
    const Depth copied = 3; // ad-conversion
    scalar sum = pressure(direct) + pressure(Depth(1.0)) + pressure(x) + pressure(copied);
    const Depth several[2] = {1.0, x}; // ad-conversion
    sum += pressure(several[1]);
    sum += pressure(1.5);   // ad-conversion
    sum += pressure(x * x); // ad-conversion
    return sum;
}
#endif

#if !defined(ONLY) || ONLY == 2
scalar condition(scalar x) {
    scalar sum = x;
    if (x) { // ad-bool
        sum *= x;
    }
    if (x > 0 && !(x - x)) { // ad-bool
        sum += x;
    }
    const bool both = sum && x != 0; // ad-bool
    if (const scalar y = sum) {      // ad-bool
        sum += y;
    }
    return both ? sum : x;
}
#endif

#if !defined(ONLY) || ONLY == 3
scalar cast(scalar x) {
    const int cell = static_cast<int>(x * 4);   // ad-cast
    const long nested = (long)(x + int(x * 3)); // ad-cast ad-cast
    const int implicit = x * 5;                 // ad-cast
    const scalar kept = (double)x / 2.0;        // ad-cast
    const scalar same = scalar(cell) + (scalar)nested;
    const double plain = static_cast<double>(x); // ad-cast
    const std::vector<scalar> table(9, x);
    constexpr scalar width = 0.5;          // ad-constant
    const scalar entry = table[x / width]; // ad-cast
    (void)x;
    return kept * x * same * implicit * plain * entry;
}
#endif

#if !defined(ONLY) || ONLY == 4
struct Setting {
    bool isCount;
    union { // ad-union
        int count;
        scalar level;
    };
};

union Either { // ad-union
    scalar first;
    long second;
};

union Plain {
    int whole;
    scalar *where;
};

scalar unions(scalar x) {
    Setting setting;
    setting.isCount = false;
    setting.level = x * x;
    union Either either;
    either.first = x;
    return setting.level * either.first;
}
#endif

#if !defined(ONLY) || ONLY == 5
namespace ocean {
inline scalar exp(scalar x) {
    return ::exp(x); // ad-lookup
}

inline scalar decay(scalar x) {
    return exp(x) * x; // ad-lookup
}
} // namespace ocean

scalar lookup(scalar x) {
    const scalar root = std::sqrt(x); // ad-lookup
    return root * sin(x) * std::cos(2.0) * ocean::decay(x);
}
#endif

#if !defined(ONLY) || ONLY == 6
scalar variadic(scalar x) {
    char text[64];
    const scalar y = x * x;
    std::snprintf(text, sizeof text, "%s %d %.3f %.3f", "y", 1, y, y * 2); // ad-variadic ad-variadic
    std::printf("%s\n", text);
    return y;
}
#endif

#if !defined(ONLY) || ONLY == 7
static double square(double v) { return v * v; }

static void fill(scalar *to, scalar value) { to[0] = value; }

scalar passive(scalar x) {
    const double factor = 2, other = 3;
    double left = x * factor; // ad-passive
    double array[1];
    fill(array, x);                           // ad-passive
    const std::vector<double> listed{x, 1.0}; // ad-passive
    double copied[1];
    std::copy(&x, &x + 1, copied); // ad-passive
    auto sum = 0.0;
    sum += x * listed[0] * copied[0]; // ad-passive
    left += sum;
    std::vector<double> list;
    list.push_back(x);                                    // ad-passive
    return square(x) + left * other + array[0] * list[0]; // ad-passive
}
#endif

#if !defined(ONLY) || ONLY == 8
template <class T> T *allocate(std::size_t count) {
    return static_cast<T *>(std::malloc(count * sizeof(T))); // ad-memory
}

scalar memory(scalar x) {
    scalar *first = allocate<scalar>(2);
    int *indices = allocate<int>(2);
    scalar *second = (scalar *)calloc(2, sizeof(double)); // ad-memory
    const double constants[2] = {3, 4};
    std::memcpy(first, constants, sizeof constants); // ad-memory
    first[0] *= x;
    std::memcpy(second, first, 2 * sizeof(scalar)); // ad-memory
    std::memset(first, 0, 2 * sizeof *first);       // ad-memory
    std::memset(indices, 0, 2 * sizeof *indices);
    const scalar result = second[0] * x + second[1] + first[0];
    free(first);  // ad-memory
    free(second); // ad-memory
    free(indices);
    return result;
}
#endif

#if !defined(ONLY) || ONLY == 9
scalar library(scalar x) {
    std::puts(std::to_string(x).c_str()); // ad-library
    double staged[1];
    staged[0] = x; // ad-passive
    std::fwrite(staged, 0, 1, stdout);
    return x * x;
}
#endif

#if !defined(ONLY) || ONLY == 10
template <class T> T cube(const T &v) { return v * v * v; }

scalar expression(scalar x) {
    const std::vector<scalar> parts(2, x);
    const auto product = x * parts[0];                                     // ad-expression
    const scalar larger = std::max(x, 0.25);                               // ad-expression
    const scalar chosen = x > 0 ? x * x : x + 1;                           // ad-expression ad-expression
    const scalar total = std::accumulate(parts.begin(), parts.end(), 0.0); // ad-expression
    const scalar cubed = cube(x + 1);                                      // ad-expression
    return product * std::min(larger, x) * chosen * total * cubed * cube(x);
}
#endif

#if !defined(ONLY) || ONLY == 11
template <class Real, class Plain> struct Column {
    Real top;
    Plain scale;
    int level() const {
        return static_cast<int>(top) + static_cast<int>(scale); // ad-cast
    }
};

template <class T> static bool isSet(const T &value) {
    return value; // ad-bool
}

scalar templates(scalar x) {
    const Column<scalar, double> column = {x, 2.5};
    const std::vector<scalar> values(1, x);
    int count = isSet(x) + isSet(3) + column.level();
    for (const auto &value : values) {
        count += int(value); // ad-cast
    }
    const auto whole = [](auto number) { return int(number); }; // ad-cast
    count += whole(x);
    count += (int)values[0]; // ad-cast
    return x * x * count;
}
#endif

// Computes the Jacobian of column.cpp with ADOL-C in three ways, and times them in turns:
//   c++ -O2 jacobian.cpp -ladolc && ./a.out
#include "column.cpp" // NOLINT(bugprone-suspicious-include): its templates

#include <adolc/adolc.h>
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <vector>

namespace {

enum Tape : std::uint8_t { WHOLE, TO_FLUXES, FROM_FLUXES };

using Column = std::array<double, LAYERS>;

struct Matrices {
    double **identity = myallocI2(LAYERS);
    double **early = myalloc2(2, LAYERS);
    double **late = myalloc2(LAYERS, 2);
    double **pair = myallocI2(2);
    double **jacobian = myalloc2(LAYERS, LAYERS);
};

template <class Function> void record(Tape tape, const double *at, int inputs, int outputs, Function function) {
    trace_on(tape);
    {
        std::vector<adouble> from(inputs);
        std::vector<adouble> to(outputs);
        for (int i = 0; i < inputs; i++) {
            from[i] <<= at[i];
        }
        function(from.data(), to.data());
        double ignored = 0;
        for (adouble &output : to) {
            output >>= ignored;
        }
    }
    trace_off();
}

void forwards(const Column &at, Matrices &m) {
    Column heating{};
    fov_forward(WHOLE, LAYERS, LAYERS, LAYERS, at.data(), m.identity, heating.data(), m.jacobian);
}

void backwards(const Column &at, Matrices &m) {
    Column heating{};
    zos_forward(WHOLE, LAYERS, LAYERS, 1, at.data(), heating.data());
    fov_reverse(WHOLE, LAYERS, LAYERS, LAYERS, m.identity, m.jacobian);
}

// Two reverse sweeps up to the cut, two forward sweeps after it, and the chain rule.
void mixed(const Column &at, Matrices &m) {
    std::array<double, 2> both{};
    Column heating{};
    zos_forward(TO_FLUXES, 2, LAYERS, 1, at.data(), both.data());
    fov_reverse(TO_FLUXES, 2, LAYERS, 2, m.pair, m.early);
    fov_forward(FROM_FLUXES, LAYERS, 2, 2, both.data(), m.pair, heating.data(), m.late);
    for (int i = 0; i < LAYERS; i++) {
        for (int k = 0; k < LAYERS; k++) {
            m.jacobian[i][k] = (m.late[i][0] * m.early[0][k]) + (m.late[i][1] * m.early[1][k]);
        }
    }
}

} // namespace

int main() {
    Column at{};
    std::generate(at.begin(), at.end(), [kelvin = 290.0]() mutable { return kelvin -= 1.5; });
    std::array<double, 2> both{};
    fluxes(at.data(), both[0], both[1]);
    record(TO_FLUXES, at.data(), LAYERS, 2, [](adouble *from, adouble *to) { fluxes(from, to[0], to[1]); });
    record(FROM_FLUXES, both.data(), 2, LAYERS, [](adouble *from, adouble *to) { absorb(from[0], from[1], to); });
    record(WHOLE, at.data(), LAYERS, LAYERS, [](adouble *from, adouble *to) {
        adouble up;
        adouble down;
        fluxes(from, up, down);
        absorb(up, down, to);
    });

    constexpr int ROUNDS = 11;
    constexpr int CALLS = 500;
    const std::array<const char *, 3> names = {"forward", "reverse", "mixed"};
    const std::array<decltype(&mixed), 3> ways = {forwards, backwards, mixed};
    std::array<Matrices, 3> matrices;
    std::array<std::array<double, ROUNDS>, 3> microseconds{};
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t way = 0; way < ways.size(); way++) {
            const auto start = std::chrono::steady_clock::now();
            for (int call = 0; call < CALLS; call++) {
                ways[way](at, matrices[way]);
            }
            microseconds[way][round] =
                std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / CALLS;
        }
    }
    for (size_t way = 0; way < ways.size(); way++) {
        double difference = 0;
        for (int i = 0; i < LAYERS * LAYERS; i++) {
            difference = std::max(difference, std::abs(matrices[way].jacobian[i / LAYERS][i % LAYERS] -
                                                       matrices[0].jacobian[i / LAYERS][i % LAYERS]));
        }
        std::sort(microseconds[way].begin(), microseconds[way].end());
        std::printf("%-8s %7.1f us, differs from forward by %.1e\n", names[way], microseconds[way][ROUNDS / 2],
                    difference);
    }
}

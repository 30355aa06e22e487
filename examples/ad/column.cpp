// The heating of a column of air, from the temperatures of its layers. All of them act through two fluxes, which
// `outgrow ad profile column.cpp` finds. jacobian.cpp follows its advice.
#include <cmath>

constexpr int LAYERS = 48;

template <class Real> void fluxes(const Real *temperature, Real &up, Real &down) {
    using std::exp;
    up = 0;
    down = 0;
    for (int k = 0; k < LAYERS; k++) {
        const Real squared = temperature[k] * temperature[k];
        const Real emitted = 5.67e-8 * squared * squared * (1 - exp(-0.001 * temperature[k]));
        up = (0.97 * up) + emitted;
        down += emitted / (k + 1.0);
    }
}

template <class Real> void absorb(const Real &up, const Real &down, Real *heating) {
    using std::exp;
    using std::sqrt;
    for (int k = 0; k < LAYERS; k++) {
        const Real net = (up * (0.01 * k)) + down;
        heating[k] = sqrt(net) * exp(-1e-4 * net) / (1 + (1e-3 * up));
    }
}

void heat(const double *temperature, double *heating) {
    double up = 0;
    double down = 0;
    fluxes(temperature, up, down);
    absorb(up, down, heating);
}

// Prints each function's value and derivative. With plain numbers the derivative is a finite difference.
#include "scalar.h"

#include <cstdio>
#include <outgrow_ad.h>
#include <vector>

using Function = scalar(scalar);

Function conversion, condition, cast, unions, lookup, variadic, passive, memory, library, expression, templates;

static double differentiate(Function *function, double at, double &value) {
#if defined(WITH_ADOLC)
    trace_on(1);
    {
        scalar x;
        x <<= at;
        scalar y = function(x);
        y >>= value;
    }
    trace_off();
    double slope = 0;
    gradient(1, 1, &at, &slope);
    return slope;
#elif defined(WITH_SACADO)
    const scalar y = function(scalar(1, 0, at));
    value = outgrow::ad::value(y * 1.0);
    return y.dx(0);
#elif defined(WITH_CODIPACK)
    scalar x = at;
    x.setGradient(1);
    const scalar y = function(x);
    value = outgrow::ad::value(y * 1.0);
    return y.getGradient();
#elif defined(WITH_ADEPT)
    adept::Stack stack;
    const scalar x = at;
    stack.new_recording();
    scalar y = function(x);
    value = outgrow::ad::value(y * 1.0);
    y.set_gradient(1.0);
    stack.compute_adjoint();
    return x.get_gradient();
#elif defined(WITH_CPPAD)
    std::vector<scalar> x(1, at);
    CppAD::Independent(x);
    const std::vector<scalar> y(1, function(x[0]));
    value = outgrow::ad::value(y[0] * 1.0);
    return CppAD::ADFun<double>(x, y).Jacobian(std::vector<double>(1, at))[0];
#else
    const double step = 1e-6;
    const double slope = (function(at + step) - function(at - step)) / (2 * step);
    value = function(at);
    return slope;
#endif
}

int main() {
    for (Function *function :
         {conversion, condition, cast, unions, lookup, variadic, passive, memory, library, expression, templates}) {
        double value = 0;
        const double slope = differentiate(function, 1.3, value);
        std::printf("= %.17g %.17g\n", value, slope);
    }
}

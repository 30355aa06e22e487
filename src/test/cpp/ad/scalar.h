#pragma once

#if defined(WITH_ADOLC)
#include <adolc/adolc.h>
typedef adouble scalar;
#elif defined(WITH_SACADO)
#include <Sacado_Fad_SFad.hpp>
typedef Sacado::Fad::SFad<double, 1> scalar;
#elif defined(WITH_CODIPACK)
#include <codi.hpp>
typedef codi::RealForward scalar;
#elif defined(WITH_ADEPT)
#include <adept.h>
typedef adept::adouble scalar;
#elif defined(WITH_CPPAD)
#include <cppad/cppad.hpp>
typedef CppAD::AD<double> scalar;
#else
typedef double scalar;
#endif

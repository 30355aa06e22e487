// outgrow.h, as the runtime that implements it sees it.
#pragma once

#define __OUTGROW__ 1 // NOLINT(bugprone-reserved-identifier): as the compiler driver defines it
#include "include/outgrow.h"

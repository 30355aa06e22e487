// Fortran's CFI_cdesc_t, as flang lays it out.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct fortran_array {
    char *address;
    size_t element_bytes;
    int32_t version;
    uint8_t rank, type, other[2];
    struct {
        int64_t lower_bound, extent, stride;
    } dimensions[];
};

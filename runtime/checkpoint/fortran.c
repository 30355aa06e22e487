// What runtime/include/outgrow.F90 calls. A shape is recorded as C would have it, with the fastest dimension last.
#include "base/fortran_array.h"
#include "base/job.h"
#include "checkpoint/format.h"
#include "checkpoint/interface.h"

// flang's numbers for types.
enum { FORTRAN_INT8 = 7, FORTRAN_INT64 = 10, FORTRAN_FLOAT = 27, FORTRAN_DOUBLE = 28 };

struct form {
    enum outgrow_type type;
    int rank;
    size_t shape[MOST_DIMENSIONS];
};

static struct path_text trimmed(const struct fortran_array *text) {
    size_t length = text->element_bytes;
    while (length > 0 && text->address[length - 1] == ' ') {
        length--;
    }
    return path_of("%.*s", (int)length, text->address);
}

static struct form with_elements_of(struct form form, const struct fortran_array *array) {
    if (array->type >= FORTRAN_INT8 && array->type <= FORTRAN_INT64) {
        form.type = OUTGROW_TYPE_INT8 + (2 * (array->type - FORTRAN_INT8));
    } else if (array->type == FORTRAN_FLOAT || array->type == FORTRAN_DOUBLE) {
        form.type = array->type == FORTRAN_FLOAT ? OUTGROW_TYPE_FLOAT : OUTGROW_TYPE_DOUBLE;
    } else {
        form.type = OUTGROW_TYPE_BYTE;
        form.shape[form.rank++] = array->element_bytes;
    }
    return form;
}

EXPORT void outgrow_fortran_persist(const struct fortran_array *name, const struct fortran_array *variable) {
    struct form form = {.rank = variable->rank};
    int64_t stride = (int64_t)variable->element_bytes;
    for (int i = 0; i < variable->rank; i++) {
        int64_t extent = variable->dimensions[i].extent;
        if (extent < 0 || (extent > 1 && stride > 0 && variable->dimensions[i].stride != stride)) {
            fail("the persistent object '%s' is not contiguous, or has no known size. Pass the whole array.",
                 trimmed(name).text);
        }
        form.shape[variable->rank - 1 - i] = (size_t)extent;
        stride *= extent;
    }
    form = with_elements_of(form, variable);
    outgrow_persist(trimmed(name).text, variable->address, form.type, form.rank, form.shape);
}

static struct form form_of(const struct fortran_array *mold, const struct fortran_array *extents) {
    struct form form = {.rank = (int)min_size((size_t)extents->dimensions[0].extent, MOST_DIMENSIONS - 1)};
    for (int i = 0; i < form.rank; i++) {
        int extent = *(const int *)(extents->address + (i * extents->dimensions[0].stride));
        form.shape[form.rank - 1 - i] = extent > 0 ? (size_t)extent : 0;
    }
    return with_elements_of(form, mold);
}

EXPORT void *outgrow_fortran_allocate(const struct fortran_array *name, const struct fortran_array *mold,
                                      const struct fortran_array *extents) {
    struct form form = form_of(mold, extents);
    return outgrow_allocate(trimmed(name).text, form.type, form.rank, form.shape);
}

EXPORT void *outgrow_fortran_allocate_in_file(const struct fortran_array *name, const struct fortran_array *mold,
                                              const struct fortran_array *extents) {
    struct form form = form_of(mold, extents);
    return outgrow_allocate_in_file(trimmed(name).text, form.type, form.rank, form.shape);
}

EXPORT void outgrow_fortran_forget(const struct fortran_array *name) { outgrow_forget(trimmed(name).text); }

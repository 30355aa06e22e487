#include "netcdf/chunks.h"

#include "base/settings.h"
#include "base/units.h"

#define LARGEST_BYTES (4 * MIB)
#define SMALLEST_BYTES (256 * KIB)

static size_t divide_up(size_t size, size_t parts) { return (size + parts - 1) / parts; }

void chunks_as_asked(const struct variable *variable, const struct rule *rule, size_t *chunk) {
    for (int i = 0; i < variable->rank; i++) {
        size_t from_end = (size_t)(variable->rank - i);
        size_t length = from_end > rule->chunk_rank ? 1 : rule->chunk[rule->chunk_rank - from_end];
        chunk[i] = variable->unlimited[i] ? length : min_size(length, variable->shape[i]);
    }
}

// A plane that is large enough to be written on its own never shares a chunk with the next.
void chunks_for_ranks(const struct variable *variable, size_t *chunk) {
    size_t bytes = type_bytes(variable->type); // of one index of the dimension at hand
    size_t whole_below = min_size(settings.netcdf_small_bytes, LARGEST_BYTES);
    size_t fixed_bytes = variable_record_bytes(variable);
    bool is_cut = false;
    for (int i = variable->rank - 1; i >= 0; i--) {
        size_t length = variable->shape[i];
        if (is_cut || variable->unlimited[i]) {
            chunk[i] = 1;
        } else if (bytes * length < whole_below && bytes * length < fixed_bytes) {
            chunk[i] = length;
            bytes *= length;
        } else {
            size_t parts = round_up(divide_up(bytes * length, LARGEST_BYTES), (size_t)job.ranks);
            size_t fewest = divide_up(min_size(SMALLEST_BYTES, whole_below / 8), bytes);
            // An even length keeps BitGroom's alternation in step.
            chunk[i] = max_size(max_size(divide_up(length, parts), fewest), 1);
            chunk[i] = min_size(round_up(chunk[i], bytes / type_bytes(variable->type) % 2 + 1), length);
            is_cut = true;
        }
    }
}

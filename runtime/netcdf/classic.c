#include "netcdf/classic.h"

#include "base/units.h"

#include <sys/stat.h>

// A file's offsets are the size of a record, and then where each variable begins.

// Reads the header, which the library has already found to be sound.
struct header {
    FILE *stream;
    int count_bytes, offset_bytes;
};

static size_t read_number(const struct header *header, int bytes) {
    unsigned char digits[sizeof(size_t)] = {0};
    size_t count = feof(header->stream) || ferror(header->stream) ? 0 : fread(digits, 1, (size_t)bytes, header->stream);
    size_t number = 0;
    for (size_t i = 0; i < count; i++) {
        number = number << 8 | digits[i];
    }
    return number;
}

static size_t read_count(const struct header *header) { return read_number(header, header->count_bytes); }
static void skip(const struct header *header, size_t bytes) {
    fseeko(header->stream, (off_t)round_up(bytes, 4), SEEK_CUR);
}
static void skip_name(const struct header *header) { skip(header, read_count(header)); }

static size_t read_list_length(const struct header *header) {
    read_number(header, 4); // its tag
    return read_count(header);
}

static void skip_attributes(const struct header *header) {
    for (size_t left = read_list_length(header); left > 0; left--) {
        skip_name(header);
        size_t each = type_bytes((nc_type)read_number(header, 4));
        skip(header, each * read_count(header));
    }
}

static void read_offsets(FILE *stream, struct buffer *offsets) {
    struct header header = {stream, 0, 0};
    size_t version = read_number(&header, 4) & 0xff;
    header = (struct header){stream, version == 5 ? 8 : 4, version == 1 ? 4 : 8};
    read_count(&header); // of records
    for (size_t left = read_list_length(&header); left > 0; left--) {
        skip_name(&header);
        read_count(&header);
    }
    skip_attributes(&header);
    for (size_t left = read_list_length(&header); left > 0; left--) {
        skip_name(&header);
        skip(&header, read_count(&header) * (size_t)header.count_bytes);
        skip_attributes(&header);
        skip(&header, 4 + (size_t)header.count_bytes); // its type and size
        BUFFER_PUSH(offsets, size_t, read_number(&header, header.offset_bytes));
    }
}

// Variables are padded to four bytes, unless a record has only one.
static size_t record_bytes(const struct file *file, int variables) {
    size_t padded = 0;
    size_t last = 0;
    for (int id = 0; id < variables; id++) {
        struct variable variable;
        if (variable_describe(file, file->id, id, &variable) && variable_is_unlimited(&variable)) {
            last = variable_record_bytes(&variable);
            padded += round_up(last, 4);
        }
    }
    return padded == round_up(last, 4) ? last : padded;
}

bool classic_is_missing(const struct file *file, const struct variable *variable, const struct request *request) {
    const size_t *offsets = BUFFER_ITEMS(&file->offsets, size_t);
    if ((size_t)variable->id + 1 >= BUFFER_COUNT(&file->offsets, size_t)) {
        return false;
    }
    size_t end = offsets[1 + variable->id] + type_bytes(variable->type);
    size_t step = type_bytes(variable->type);
    for (int i = variable->rank - 1; i >= 0; i--) {
        end += request_last(request, i) * (variable->unlimited[i] ? offsets[0] : step);
        step *= variable->shape[i];
    }
    struct stat status;
    return stat(file->path, &status) == 0 && end > (size_t)status.st_size;
}

void classic_examine(struct file *file) {
    FILE *stream = file->hdf5 || file->path == NULL ? NULL : fopen(file->path, "re");
    if (stream == NULL) {
        return;
    }
    int variables = 0;
    nc_inq_nvars(file->id, &variables);
    BUFFER_PUSH(&file->offsets, size_t, record_bytes(file, variables));
    read_offsets(stream, &file->offsets);
    fclose(stream);
    bool whole = true;
    for (int id = 0; whole && id < variables; id++) {
        struct variable variable;
        struct request all;
        whole = !variable_describe(file, file->id, id, &variable) ||
                !request_make(&variable, &(struct arguments){.buffer = &all}, &all) ||
                !classic_is_missing(file, &variable, &all);
    }
    if (whole) {
        buffer_free(&file->offsets);
    }
}

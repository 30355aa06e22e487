#include "codec/classic_header.h"

#include "base/units.h"

#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

// Reads the header, which the library has already found to be sound.
struct header {
    FILE *stream;
    int ncid;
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

static size_t bytes_of(int ncid, nc_type type) {
    size_t bytes = 0;
    nc_inq_type(ncid, type, NULL, &bytes);
    return bytes;
}

static void skip_attributes(const struct header *header) {
    for (size_t left = read_list_length(header); left > 0; left--) {
        skip_name(header);
        size_t each = bytes_of(header->ncid, (nc_type)read_number(header, 4));
        skip(header, each * read_count(header));
    }
}

static void read_begins(FILE *stream, int ncid, struct classic_layout *layout) {
    struct header header = {stream, ncid, 0, 0};
    size_t version = read_number(&header, 4) & 0xff;
    header = (struct header){stream, ncid, version == 5 ? 8 : 4, version == 1 ? 4 : 8};
    read_count(&header); // of records
    for (size_t left = read_list_length(&header); left > 0; left--) {
        skip_name(&header);
        read_count(&header);
    }
    skip_attributes(&header);
    read_list_length(&header);
    for (size_t id = 0; id < layout->variables; id++) {
        skip_name(&header);
        skip(&header, read_count(&header) * (size_t)header.count_bytes);
        skip_attributes(&header);
        skip(&header, 4 + (size_t)header.count_bytes); // its type and size
        layout->begins[id] = read_number(&header, header.offset_bytes);
    }
}

// Of one record if it has records.
static size_t variable_bytes(int ncid, int id, int unlimited, bool *has_records) {
    nc_type type = NC_NAT;
    int rank = 0;
    int dimensions[NC_MAX_VAR_DIMS];
    nc_inq_var(ncid, id, NULL, &type, &rank, dimensions, NULL);
    *has_records = rank > 0 && dimensions[0] == unlimited;
    size_t bytes = bytes_of(ncid, type);
    for (int i = *has_records; i < rank; i++) {
        size_t length = 0;
        nc_inq_dimlen(ncid, dimensions[i], &length);
        bytes *= length;
    }
    return bytes;
}

bool classic_is_truncated(const char *path, int ncid, struct classic_layout *layout) {
    int count = 0;
    int unlimited = -1;
    size_t records = 0;
    nc_inq(ncid, NULL, &count, NULL, &unlimited);
    nc_inq_dimlen(ncid, unlimited, &records);
    *layout = (struct classic_layout){.variables = (size_t)count, .begins = calloc((size_t)count + 1, sizeof(size_t))};
    FILE *stream = layout->begins == NULL ? NULL : fopen(path, "re");
    if (stream == NULL) {
        return false;
    }
    read_begins(stream, ncid, layout);
    fclose(stream);
    size_t first_record_end = 0;
    size_t last_bytes = 0;
    for (int id = 0; id < count; id++) {
        bool has_records = false;
        size_t bytes = variable_bytes(ncid, id, unlimited, &has_records);
        size_t *end = has_records ? &first_record_end : &layout->end;
        *end = max_size(*end, layout->begins[id] + bytes);
        last_bytes = has_records ? bytes : last_bytes;
        layout->record_bytes += has_records ? round_up(bytes, 4) : 0;
    }
    // Variables are padded to four bytes, unless a record has only one.
    layout->record_bytes = layout->record_bytes == round_up(last_bytes, 4) ? last_bytes : layout->record_bytes;
    layout->end =
        records == 0 ? layout->end : max_size(layout->end, first_record_end + ((records - 1) * layout->record_bytes));
    struct stat status;
    return stat(path, &status) == 0 && layout->end > (size_t)status.st_size;
}

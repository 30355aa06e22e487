// For libFuzzer. It mends the checksum, which would otherwise keep every mutation out of the decoder.
#include <outgrow_codec.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20 };

static uint32_t crc32c(const uint8_t *bytes, size_t size) {
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        sum = __builtin_ia32_crc32qi(sum, bytes[i]);
    }
    return ~sum;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    if (size < sizeof(uint32_t)) {
        return 0;
    }
    uint8_t *bytes = memcpy(malloc(size), input, size);
    size_t body = size - sizeof(uint32_t);
    memcpy(bytes + body, &(uint32_t){crc32c(bytes, body)}, sizeof(uint32_t));
    struct outgrow_codec_array array;
    if (outgrow_codec_inspect(bytes, size, &array) == OUTGROW_CODEC_OK &&
        outgrow_codec_array_bytes(&array) <= MOST_BYTES) {
        void *values = malloc(outgrow_codec_array_bytes(&array));
        outgrow_codec_decompress(bytes, size, values, outgrow_codec_array_bytes(&array));
        free(values);
    }
    free(bytes);
    return 0;
}

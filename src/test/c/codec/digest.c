// Decompresses each file, and prints a hash of its values.
#include <outgrow_codec.h>
#include <stdio.h>
#include <stdlib.h>

static char bytes[1 << 20];
static unsigned char values[1 << 24];

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(arguments[i], "rb");
        if (file == NULL) {
            return 1;
        }
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        struct outgrow_codec_array array;
        int status = outgrow_codec_inspect(bytes, size, &array);
        size_t length = outgrow_codec_array_bytes(&array);
        if (status != 0 || length > sizeof values || outgrow_codec_decompress(bytes, size, values, length) != 0) {
            return 1;
        }
        uint64_t hash = 0xcbf29ce484222325;
        for (size_t j = 0; j < length; j++) {
            hash = (hash ^ values[j]) * 0x100000001b3;
        }
        printf("%016lx\n", hash);
    }
    return 0;
}

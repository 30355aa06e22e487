#include "checkpoint/stage.h"

#include "checkpoint/format.h"
#include "memory/reserve.h"

// A block after the room takes what is read from the file. Places in the file count on from the room's end.
struct stage stage_open(size_t room, const char *directory) {
    room = round_down(room, BLOCK_BYTES);
    char *memory = reserve_take(room + BLOCK_BYTES);
    return (struct stage){.memory = memory, .room = room, .directory = directory, .file = -1};
}

size_t stage_put(struct stage *stage, const void *bytes, size_t size) {
    if (stage->used + size <= stage->room) {
        memcpy(stage->memory + stage->used, bytes, size);
        stage->used += size;
        return stage->used - size;
    }
    if (stage->file < 0 && stage->directory != NULL) {
        stage->file = disk_open_scratch(stage->directory);
    }
    if (stage->directory == NULL || stage->file < 0 || !disk_write(stage->file, bytes, size, (off_t)stage->file_used)) {
        stage->directory = NULL;
        return NOT_STAGED;
    }
    stage->file_used += size;
    return stage->room + stage->file_used - size;
}

const void *stage_get(struct stage *stage, size_t place, size_t size) {
    if (place < stage->room) {
        return stage->memory + place;
    }
    char *bytes = stage->memory + stage->room;
    return disk_read(stage->file, bytes, size, (off_t)(place - stage->room)) ? bytes : NULL;
}

void stage_close(struct stage *stage, bool keep_firmly) {
    reserve_return(stage->memory, stage->room + BLOCK_BYTES, stage->used, keep_firmly);
    disk_close(stage->file);
}

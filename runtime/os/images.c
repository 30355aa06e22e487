#include "os/images.h"

#include "base/buffer.h"
#include "os/layout.h"

#include <dlfcn.h>
#include <link.h>

// From outgrow.ld.
extern char outgrow_globals_start[], outgrow_data_end[], outgrow_globals_end[];
extern char outgrow_threadprivate_start[], outgrow_threadprivate_data_end[], outgrow_threadprivate_end[];

const struct image *images;
size_t image_count;

static uintptr_t symbol(void *library, const char *name) { return (uintptr_t)dlsym(library, name); }

static void add_library(struct buffer *found, const struct link_map *file) {
    void *library = dlopen(file->l_name, RTLD_LAZY | RTLD_NOLOAD);
    uintptr_t constructors = library == NULL ? 0 : symbol(library, "outgrow_constructors_start");
    // dlsym goes on into the libraries that this one needs.
    if (constructors != 0 && range_holds(layout_file_around((uintptr_t)file->l_ld), constructors)) {
        BUFFER_PUSH(found, struct image,
                    {symbol(library, "outgrow_globals_start"), symbol(library, "outgrow_globals_end")},
                    symbol(library, "outgrow_data_end"),
                    {symbol(library, "outgrow_threadprivate_start"), symbol(library, "outgrow_threadprivate_end")},
                    symbol(library, "outgrow_threadprivate_data_end"),
                    {constructors, symbol(library, "outgrow_constructors_end")});
    }
}

void images_find(void) {
    static struct buffer found;
    BUFFER_PUSH(&found, struct image, {(uintptr_t)outgrow_globals_start, (uintptr_t)outgrow_globals_end},
                (uintptr_t)outgrow_data_end,
                {(uintptr_t)outgrow_threadprivate_start, (uintptr_t)outgrow_threadprivate_end},
                (uintptr_t)outgrow_threadprivate_data_end, {0, 0});
    const struct link_map *program = NULL;
    dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, (void *)&program);
    for (const struct link_map *file = program == NULL ? NULL : program->l_next; file != NULL; file = file->l_next) {
        add_library(&found, file);
    }
    dlerror(); // the program must not find our failed lookups there
    images = BUFFER_ITEMS(&found, struct image);
    image_count = BUFFER_COUNT(&found, struct image);
}

void images_run_constructors(int argument_count, char **arguments, char **environment) {
    typedef void (*constructor)(int, char **, char **);
    for (size_t i = image_count - 1; i > 0; i--) {
        for (uintptr_t entry = images[i].constructors.start; entry < images[i].constructors.end;
             entry += sizeof(constructor)) {
            (*(constructor *)entry)(argument_count, arguments, environment);
        }
    }
}

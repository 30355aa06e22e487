// The other calls that make, copy, cut or remove files. While checkpoints are on, they tell descriptors.c and undo.c.
#include "io/file_changes.h"

#include "io/descriptors.h"
#include "io/undo.h"
#include "os/disk.h"
#include "os/original.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Empty unless the call is the program's and the parent directory exists.
static struct path_text resolved(int directory, const char *given, bool follows_link) {
    struct path_text path = {""};
    if (!descriptors_concern_program() || given == NULL) {
        return path;
    }
    int saved_errno = errno;
    struct path_text whole = given[0] == '/'         ? path_of("%s", given)
                             : directory == AT_FDCWD ? path_of("/proc/self/cwd/%s", given)
                                                     : path_of("/proc/self/fd/%d/%s", directory, given);
    for (size_t length = strlen(whole.text); length > 1 && whole.text[length - 1] == '/';) {
        whole.text[--length] = '\0';
    }
    struct path_text parent;
    if (whole.text[0] != '\0' && (!follows_link || realpath(whole.text, path.text) == NULL)) {
        path = realpath(path_of_parent(whole.text).text, parent.text) == NULL
                   ? path_of("%s", "")
                   : path_of("%s%s", parent.text[1] == '\0' ? "" : parent.text, strrchr(whole.text, '/'));
    }
    errno = saved_errno;
    return path;
}

// Returns the descriptor that the path is another name for, or else -1.
static int standard_descriptor_at(const char *path) {
    static const char *const names[] = {"/dev/stdin",      "/dev/stdout",     "/dev/stderr",
                                        "/dev/fd/0",       "/dev/fd/1",       "/dev/fd/2",
                                        "/proc/self/fd/0", "/proc/self/fd/1", "/proc/self/fd/2"};
    for (size_t i = 0; path != NULL && i < COUNT_OF(names); i++) {
        if (strcmp(path, names[i]) == 0) {
            return (int)(i % 3);
        }
    }
    return -1;
}

void file_changes_before_open(int directory, const char *path, int flags) {
    if (!descriptors_concern_program()) {
        return;
    }
    int standard = standard_descriptor_at(path);
    if (standard >= 0) {
        descriptors_expect_standard(standard);
    } else if ((flags & (O_TRUNC | O_EXCL)) == O_TRUNC && (flags & O_ACCMODE) != O_RDONLY) {
        undo_before_loss(resolved(directory, path, true).text);
    } else if ((flags & O_CREAT) != 0) {
        undo_before_making(resolved(directory, path, true).text);
    }
}

void file_changes_before_fopen(const char *path, const char *mode) {
    bool empties = mode[0] == 'w' && strchr(mode, 'x') == NULL;
    file_changes_before_open(AT_FDCWD, path, mode[0] == 'r' ? O_RDONLY : O_WRONLY | O_CREAT | (empties ? O_TRUNC : 0));
}

// The headers give most of these functions a second name, so they are defined under neither.
#define REPLACE(type, name, ...)                                                                                       \
    INTERPOSE type replaced_##name(__VA_ARGS__) __asm__(#name);                                                        \
    type replaced_##name(__VA_ARGS__)

#define REPLACE_WITH_64(type, name, ...)                                                                               \
    INTERPOSE type replaced_##name##64(__VA_ARGS__) __asm__(#name "64") __attribute__((alias(#name)));                 \
    REPLACE(type, name, __VA_ARGS__)

REPLACE_WITH_64(int, openat, int directory, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = open_takes_mode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    file_changes_before_open(directory, path, flags);
    return descriptors_adopt(ORIGINAL(openat)(directory, path, flags, mode));
}

REPLACE_WITH_64(int, creat, const char *path, mode_t mode) { return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }
static int adopt_temporary(int file, const char *path) {
    if (file >= 0) {
        undo_note_made(resolved(AT_FDCWD, path, false).text);
    }
    return descriptors_adopt(file);
}

REPLACE_WITH_64(int, mkstemp, char *pattern) { return adopt_temporary(ORIGINAL(mkstemp)(pattern), pattern); }

REPLACE_WITH_64(int, mkostemp, char *pattern, int flags) {
    return adopt_temporary(ORIGINAL(mkostemp)(pattern, flags), pattern);
}

REPLACE(char *, mkdtemp, char *pattern) {
    char *made = ORIGINAL(mkdtemp)(pattern);
    undo_note_made(resolved(AT_FDCWD, made, false).text);
    return made;
}

REPLACE(int, dup, int file) { return descriptors_adopt_copy(ORIGINAL(dup)(file), file, true); }

REPLACE(int, dup2, int file, int copy) {
    int result = descriptors_adopt_copy(ORIGINAL(dup2)(file, copy), file, false);
    if (result >= 0 && descriptors_concern_program()) {
        descriptors_provide_for_streams();
    }
    return result;
}

REPLACE(FILE *, fdopen, int file, const char *mode) {
    descriptors_prepare_stream();
    return descriptors_adopt_stream(ORIGINAL(fdopen)(file, mode));
}

REPLACE_WITH_64(FILE *, tmpfile, void) {
    descriptors_prepare_stream();
    return descriptors_adopt_stream(ORIGINAL(tmpfile)());
}

REPLACE_WITH_64(FILE *, freopen, const char *path, const char *mode, FILE *stream) {
    file_changes_before_fopen(path, mode);
    descriptors_forget_stream(stream);
    return descriptors_adopt_stream(ORIGINAL(freopen)(path, mode, stream));
}

static int after_seek(FILE *stream, int status) {
    descriptors_before_stream_writes(stream);
    return status;
}

REPLACE(int, fseek, FILE *stream, long offset, int whence) {
    return after_seek(stream, ORIGINAL(fseek)(stream, offset, whence));
}

REPLACE_WITH_64(int, fseeko, FILE *stream, off_t offset, int whence) {
    return after_seek(stream, ORIGINAL(fseeko)(stream, offset, whence));
}

REPLACE_WITH_64(int, fsetpos, FILE *stream, const fpos_t *position) {
    return after_seek(stream, ORIGINAL(fsetpos)(stream, position));
}

REPLACE(void, rewind, FILE *stream) {
    ORIGINAL(rewind)(stream); // NOLINT(bugprone-unsafe-functions): it is what the program asked for
    descriptors_before_stream_writes(stream);
}

REPLACE_WITH_64(int, truncate, const char *path, off_t length) {
    undo_before_change(resolved(AT_FDCWD, path, true).text, (struct range){(size_t)length, SIZE_MAX});
    return ORIGINAL(truncate)(path, length);
}

REPLACE_WITH_64(int, posix_fallocate, int file, off_t offset, off_t length) {
    descriptors_before_write(file, 0, 0);
    return ORIGINAL(posix_fallocate)(file, offset, length);
}

#define MAKES(name, parameters, path, ...)                                                                             \
    REPLACE(int, name, LIST parameters) {                                                                              \
        undo_before_making(resolved(AT_FDCWD, path, false).text);                                                      \
        return ORIGINAL(name)(__VA_ARGS__);                                                                            \
    }

#define REMOVES(name, parameters, directory, ...)                                                                      \
    REPLACE(int, name, LIST parameters) {                                                                              \
        undo_before_loss(resolved(directory, path, false).text);                                                       \
        return ORIGINAL(name)(__VA_ARGS__);                                                                            \
    }

#define LIST(...) __VA_ARGS__

MAKES(mkdir, (const char *path, mode_t mode), path, path, mode)
MAKES(link, (const char *from, const char *to), to, from, to)
MAKES(symlink, (const char *from, const char *to), to, from, to)
REMOVES(unlinkat, (int directory, const char *path, int flags), directory, directory, path, flags)
REMOVES(unlink, (const char *path), AT_FDCWD, path)
REMOVES(remove, (const char *path), AT_FDCWD, path)
REMOVES(rmdir, (const char *path), AT_FDCWD, path)

// To the journal, a move removes everything in one place and makes it in another.
static void before_move(const char *from, const char *to) {
    struct stat status;
    if (from[0] == '\0' || to[0] == '\0' || lstat(from, &status) != 0) {
        return;
    }
    undo_before_change(from, (struct range){0, SIZE_MAX});
    undo_before_loss(to);
    undo_note_opened(to);
    DIR *listing = S_ISDIR(status.st_mode) ? opendir(from) : NULL;
    for (const struct dirent *entry = NULL; listing != NULL && (entry = readdir(listing)) != NULL;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            before_move(path_of("%s/%s", from, entry->d_name).text, path_of("%s/%s", to, entry->d_name).text);
        }
    }
    if (listing != NULL) {
        closedir(listing);
    }
}

REPLACE(int, renameat, int from_directory, const char *from, int to_directory, const char *to) {
    before_move(resolved(from_directory, from, false).text, resolved(to_directory, to, false).text);
    return ORIGINAL(renameat)(from_directory, from, to_directory, to);
}

REPLACE(int, rename, const char *from, const char *to) {
    before_move(resolved(AT_FDCWD, from, false).text, resolved(AT_FDCWD, to, false).text);
    return ORIGINAL(rename)(from, to);
}

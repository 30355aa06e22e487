// What belongs to the process, used from the team's last thread.
#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int is_last(void) { return omp_get_thread_num() == omp_get_num_threads() - 1; }

// Thread 0 reaches the barrier while the call is half done.
static void slow_input(void) {
    int first = -1;
    int second = -1;
#pragma omp parallel
    if (is_last()) {
        int a = 0;
        int b = 0;
        FILE *pipe = popen("echo 11; sleep 0.2; echo 22", "r"); // NOLINT(bugprone-command-processor)
        printf("%d ", fscanf(pipe, "%d %d", &a, &b)); // NOLINT(bugprone-unchecked-string-to-number-conversion)
        first = a, second = b;
        pclose(pipe);
    } else {
        usleep(100000);
    }
    printf("%d %d\n", first, second);
}

static void results_of_the_c_library(void) {
    int (*volatile say)(const char *, ...) = printf;
    glob_t found;
    struct dirent **entries = NULL;
    fclose(fopen("input.txt", "w"));
    setenv("TZ", "EST5", 1);
    tzset();
    glob("*.txt", 0, NULL, &found);
    int count = scandir(".", &entries, NULL, alphasort);
    char *directory = getcwd(NULL, 0);
#pragma omp parallel
    if (is_last()) {
        struct tm day = {.tm_year = 70, .tm_mday = 2};
        say("%s %s %c %s %ld\n", found.gl_pathv[0], entries[count - 1]->d_name, directory[0], getenv("TZ"),
            (long)mktime(&day));
    }
    const char *zone = getenv("TZ");
    const FILE *nameless = fopen(getenv("NOT_SET"), "r");
    printf("%d %d\n", nameless == NULL && errno == EFAULT, getenv("TZ") == zone);
    globfree(&found);
    free(directory);
}

static void whole_lines(void) {
#pragma omp parallel for
    for (int i = 0; i < 30; i++) {
        flockfile(stdout);
        printf("one ");
        printf("whole ");
        printf("line\n");
        funlockfile(stdout);
    }
}

int main(void) {
    slow_input();
    results_of_the_c_library();
    whole_lines();
    return 0;
}

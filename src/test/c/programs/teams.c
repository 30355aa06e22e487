// Team sizes that the program sets, nested and serialised regions, sections, and the omp_* queries.
#include <fenv.h>
#include <omp.h>
#include <stdio.h>

static int seen[16];

static void describe(const char *name) {
    printf("%s: %d of %d, level %d/%d, in parallel %d, ancestor %d of %d\n", name, omp_get_thread_num(),
           omp_get_num_threads(), omp_get_level(), omp_get_active_level(), omp_in_parallel(),
           omp_get_ancestor_thread_num(1), omp_get_team_size(1));
}

static void count_team(void) {
    int size = 0;
#pragma omp parallel
    {
        seen[omp_get_thread_num()]++;
#pragma omp barrier
#pragma omp master
        size = omp_get_num_threads();
    }
    printf("team of %d, next %d, seen %d %d %d\n", size, omp_get_max_threads(), seen[0], seen[2], seen[6]);
}

static void nest(int argc) {
#pragma omp parallel num_threads(3)
    if (omp_get_thread_num() == 2) {
        describe("outer");
        int sum = 0;
#pragma omp parallel for num_threads(2) reduction(+ : sum) schedule(dynamic)
        for (int i = 0; i < 10; i++) {
            sum += i;
            if (i == 9) {
                describe("inner");
            }
        }
        printf("%d\n", sum);
    }
#pragma omp parallel if (argc > 5) num_threads(4)
    describe("serialised");
}

static void sections(void) {
    int a = 0;
    int b = 0;
    int c = 0;
#pragma omp parallel sections lastprivate(c)
    {
#pragma omp section
        a = 1;
#pragma omp section
        b = 2;
#pragma omp section
        c = 3;
    }
    printf("%d %d %d\n", a, b, c);
}

static void rounding(void) {
    int upwards = 0;
    fesetround(FE_UPWARD);
#pragma omp parallel reduction(+ : upwards)
    upwards += fegetround() == FE_UPWARD;
    fesetround(FE_TONEAREST);
    printf("%d round upwards\n", upwards);
}

int main(int argc, char **argv) {
    (void)argv;
    describe("serial");
    count_team();
    nest(argc);
    omp_set_max_active_levels(0);
    count_team();
    omp_set_max_active_levels(1);
    for (int size = 7; size >= 1; size -= 2) {
        omp_set_num_threads(size);
        count_team();
        sections();
        rounding();
    }
    return 3;
}

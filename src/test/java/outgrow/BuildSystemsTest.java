package outgrow;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

/** Programs made of several parts, built the way that their authors build them. */
class BuildSystemsTest {
    private Shell shell;

    @BeforeEach
    void enter(@TempDir Path directory) {
        shell = Shell.in(directory);
    }

    @Test
    void cmakeWithOpenMpAndASharedLibrary() {
        shell.write("CMakeLists.txt", """
                cmake_minimum_required(VERSION 3.18)
                project(model CXX)
                find_package(OpenMP REQUIRED)
                add_library(physics SHARED physics.cpp)
                add_executable(model main.cpp)
                target_link_libraries(physics PUBLIC OpenMP::OpenMP_CXX)
                target_link_libraries(model PRIVATE physics)
                """);
        shell.write("physics.cpp", """
                #include <omp.h>
                #include <vector>
                std::vector<long> cells(100000, 1);
                long factor = 1;
                thread_local long own = 10;
                void step() {
                #pragma omp for
                    for (int i = 0; i < 100000; i++) cells[i] += factor * own;
                }
                """);
        shell.write("main.cpp", """
                #include <cstdio>
                #include <omp.h>
                #include <vector>
                extern std::vector<long> cells;
                extern long factor;
                extern thread_local long own;
                void step();
                int main() {
                    factor = 2;
                #pragma omp parallel
                    { own += omp_get_thread_num(); step(); }
                    std::printf("%ld %ld", cells.front(), cells.back());
                }
                """);
        shell.with("CXX", Shell.ROOT.resolve("outgrow-c++"))
                .run("cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=Release")
                .expectSuccess();
        shell.run("cmake", "--build", "build").expectSuccess();
        assertThat(shell.mpirun(3, "build/model").expectSuccess()).isEqualTo("21 25");
    }

    @Test
    void aFortranMakefileWrittenForGfortran() {
        shell.write("mod/.keep", "");
        shell.write("grid.F90", "module grid\n real :: third = ONE / 3.0, zero = 0\nend module\n");
        shell.write("scale.c", "void halve_(double *x) { *x /= 2; }");
        shell.write("main.f90", """
                use grid
                use omp_lib
                call halve(third)
                print '(f12.10)', third
                flush (6)
                !$omp parallel
                if (omp_get_thread_num() == 1 .and. command_argument_count() > 0) third = third / zero
                !$omp end parallel
                end
                """);
        shell.write("Makefile", """
                FFLAGS = -O2 -Wall -fopenmp -Jmod -fdefault-real-8 -ffree-line-length-none -fconvert=big-endian \\
                  -std=f2008 -fbacktrace -fcheck=bounds -ffpe-trap=invalid,zero
                model: grid.o main.o scale.o ; $(FC) $(FFLAGS) -o $@ $^
                %.o: %.F90 ; $(FC) $(FFLAGS) -DONE=1 -c $<
                %.o: %.f90 ; $(FC) $(FFLAGS) -c $<
                """);
        Outcome make =
                shell.run("make", "FC=" + Shell.ROOT.resolve("outgrow-fc"), "CC=" + Shell.ROOT.resolve("outgrow-cc"));
        make.expectSuccess();
        assertThat(make.err()).contains("-fcheck=bounds is ignored");
        assertThat(shell.mpirun(2, "./model").expectSuccess()).isEqualTo("0.1666666667\n");
        Outcome trapped = shell.mpirun(2, "./model", "divide");
        trapped.expectStatus(128 + 8);
        assertThat(trapped.err()).contains("rank 1 crashed: Floating point exception", "main.f90:7");
    }

    /** The compiler notes each time that the runtime is built. The other MPI is the usual one behind a wrapper. */
    @Test
    void parallelMakeBuildsTheRuntimeOnceForEachMpi() {
        shell.write("bin/mpicc", "#!/bin/sh\nexec mpicc \"$@\"\n").toFile().setExecutable(true);
        shell.write("bin/compiler", """
                        #!/bin/sh
                        case $* in */runtime/start.c*) echo built >>builds ;; esac
                        case $* in *-std=c11*) set -- "$@" -O0 ;; esac # quicker
                        exec "$REAL_CLANG" "$@"
                        """).toFile().setExecutable(true);
        shell.write("Makefile", "all: a b c\na b c: main.c ; $(CC) $< -o $@\n");
        shell.write("main.c", "int main(void) { return 7; }");
        Shell fresh = shell.with("OUTGROW_CACHE", shell.directory().resolve("cache"))
                .with("OUTGROW_CLANG", "bin/compiler")
                .with("REAL_CLANG", Shell.CLANG)
                .with("CC", Shell.ROOT.resolve("outgrow-cc"));
        fresh.run("make", "-j3").expectSuccess();
        assertThat(shell.directory().resolve("builds")).hasContent("built");
        fresh.with("OUTGROW_MPICC", "bin/mpicc").run("make", "-B", "c").expectSuccess();
        assertThat(shell.directory().resolve("builds")).hasContent("built\nbuilt");
        assertThat(shell.run("./c").status()).isEqualTo(7);
    }

    @Test
    void aFunctionNamedLikeAnIntrinsicMayWrite() {
        shell.write("smax.c", "void smax(int *cell, int value) { *cell = value; }");
        shell.write("main.c", """
                #include <stdio.h>
                void smax(int *cell, int value);
                int cells[2];
                int main(void) {
                    int sum = 0;
                    for (int step = 1; step <= 20; step++) {
                #pragma omp parallel for
                        for (int i = 0; i < 2; i++) smax(&cells[i], step);
                #pragma omp parallel for reduction(+ : sum)
                        for (int i = 0; i < 2; i++) sum += cells[1 - i];
                    }
                    printf("%d\\n", sum);
                }
                """);
        shell.outgrow("cc", "-O2", "main.c", "smax.c", "-o", "named").expectSuccess();
        assertThat(shell.mpirun(2, "./named").expectSuccess()).isEqualTo("420\n");
    }

    @Test
    void aLibraryFromAnotherCompilerWorksInsideRegions() {
        shell.write("foreign.c", """
                #include <fcntl.h>
                #include <stdio.h>
                #include <stdlib.h>
                #include <unistd.h>
                int *table(int size) { return calloc(size, sizeof(int)); }
                void save(const int *values, int size) {
                    static char name[] = "saved.bin";
                    int file = open(name, O_CREAT | O_WRONLY, 0644);
                    printf("%zd ", write(file, values, size * sizeof *values));
                    close(file);
                }
                """);
        shell.write("main.c", """
                #include <omp.h>
                #include <stdio.h>
                #include <stdlib.h>
                int *table(int size); void save(const int *values, int size);
                static int descending(const void *a, const void *b) { return *(int *)b - *(int *)a; }
                int main(void) {
                    int size = 300000, *values = table(size), first = 0;
                #pragma omp parallel
                    {
                #pragma omp for
                        for (int i = 0; i < size; i++) values[i] = i;
                        if (omp_get_thread_num() == 1) qsort(values, size, sizeof *values, descending), save(values, size);
                    }
                    printf("%zu ", fread(&first, sizeof first, 1, fopen("saved.bin", "r")));
                    printf("%d", first);
                }
                """);
        shell.clang("-shared", "-fPIC", "foreign.c", "-o", "libforeign.so").expectSuccess();
        assertThat(shell.outgrow("run", "-n", 3, "main.c", "./libforeign.so").expectSuccess())
                .isEqualTo("1200000 1 299999");
    }

    @Test
    void aProgramsOwnCrashHandlerGetsOnlyRealCrashes() {
        shell.write("handler.c", """
                #include <signal.h>
                #include <stdio.h>
                #include <stdlib.h>
                static int cells[1000000], *volatile nowhere;
                static void crashed(int number) { printf("caught %d", number), exit(5); }
                int main(void) {
                    signal(SIGSEGV, crashed), signal(SIGBUS, crashed);
                #pragma omp parallel for
                    for (int i = 0; i < 1000000; i++) cells[i] = i;
                    printf("%d ", cells[999999]);
                    return *nowhere;
                }
                """);
        Outcome outcome = shell.outgrow("run", "-n", 2, "handler.c");
        assertThat(outcome.out()).isEqualTo("999999 caught 11");
        assertThat(outcome.status()).isEqualTo(5);
    }
}

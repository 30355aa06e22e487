package outgrow.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import outgrow.testing.Shell;

class OpenMpModuleTest {
    @Test
    void moduleAndHeaderWorkInPlaceOfFlangs(@TempDir Path directory) throws IOException {
        Environment environment = Environment.current();
        Path flang = FlangFrontEnd.locate(environment, Clang.find(environment)).orElseThrow();
        List<String> flags = new OpenMpModule(environment, flang).flags();
        Shell shell = Shell.in(directory);
        shell.write("old.f", """
                      subroutine add(lock, total)
                      implicit none
                      include 'omp_lib.h'
                      integer(omp_lock_kind) lock
                      integer total
                      call omp_set_lock(lock)
                      if (omp_in_parallel()) total = total + omp_get_thread_num()
                      call omp_unset_lock(lock)
                      end
                """);
        shell.write("main.f90", """
                use, intrinsic :: omp_lib
                integer(omp_lock_kind) :: lock
                integer :: total = 0, how, chunk
                call omp_set_num_threads(num_threads=4)
                call omp_set_schedule(omp_sched_guided, 7)
                call omp_get_schedule(how, chunk)
                call omp_init_lock(lock)
                !$omp parallel
                call add(lock, total)
                !$omp end parallel
                print '(3i2)', total, how, chunk
                end
                """);
        assertThat(shell.outgrow("run", "-n", 2, "main.f90", "old.f", flags).expectSuccess())
                .isEqualTo(" 6 3 7\n");
    }
}

package outgrow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

/** {@code outgrow verify}, as a user runs it. */
class VerifyTest {
    /** Fails unless it finds what the test has prepared, and then ruins it. */
    private static final String OVERWRITES_ITS_INPUT = """
        #include <omp.h>
        #include <stdio.h>
        #include <stdlib.h>
        int main(int argc, char **argv) {
            int typed = 0, stored = 0, team = 0;
            FILE *state = fopen(argv[1], "r+");
            if (scanf("%d", &typed) != 1 || fscanf(state, "%d", &stored) != 1) return 3;
            double sum = 0;
        #pragma omp parallel for reduction(+ : sum) reduction(max : team)
            for (int i = 1; i < 100000; i++) sum += 1.0 / i, team = omp_get_num_threads();
            rewind(state);
            fprintf(state, "%d %.17g\\n", stored + typed, sum);
            printf("%s in %s: %.17g\\ntime %f\\n", argv[0], getenv("PWD"), sum, omp_get_wtime());
            return typed != 5 || stored != 7 || team != TEAM || remove("data/scratch") != 0;
        }
        """;

    /** The launcher gives itself away in the environment. */
    private static final String TELLS_THE_BUILDS_APART = """
        #include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            int distributed = getenv("PMIX_RANK") || getenv("PMI_RANK");
            printf("same\\n%f\\n", 1 + 0.001 * distributed);
            fprintf(fopen("result.txt", "w"), "%f\\n", 2 + 0.001 * distributed);
            return STATUS;
        }
        """;

    private Shell shell;

    @BeforeEach
    void enter(@TempDir Path directory) {
        shell = Shell.in(directory.resolve("project"));
    }

    @Test
    void bothRunsGetTheSameInputsAndTheUsersFilesStay() throws IOException {
        shell.write("model.c", OVERWRITES_ITS_INPUT);
        Path scratch = shell.write("data/scratch", "precious");
        Path state = shell.write("../elsewhere/state", "7");
        Files.createSymbolicLink(shell.directory().resolve("state"), state);
        Files.createSymbolicLink(shell.directory().resolve("data/cycle"), Path.of(".."));

        Outcome outcome = shell.withInput("5")
                .outgrow("verify", "-n", 2, "-t", 2, "--ignore", "^time", "model.c", "-DTEAM=4", "--", "state");

        assertThat(outcome.expectSuccess()).isEqualTo("The runs agree.\n");
        assertThat(state).hasContent("7");
        assertThat(scratch).hasContent("precious");
        assertThat(shell.directory().toFile().list()).containsExactlyInAnyOrder("model.c", "data", "state");
    }

    @Test
    void differencesAreNamed() {
        shell.write("model.c", TELLS_THE_BUILDS_APART);
        Outcome outcome = shell.outgrow("verify", "-n", 2, "model.c", "-DSTATUS=4*distributed");
        assertThat(outcome.out()).as(outcome.err()).isEqualTo("""
            exit status
              stock:       0
              distributed: 4
            standard output, line 2
              stock:       1.000000
              distributed: 1.001000
            result.txt, line 1
              stock:       2.000000
              distributed: 2.001000
            The runs differ.
            """);
        assertThat(outcome.status()).isEqualTo(1);
    }

    @Test
    void aWiderToleranceAcceptsThemAndACommonFailureIsMentioned() {
        shell.write("model.c", TELLS_THE_BUILDS_APART);
        assertThat(shell.outgrow("verify", "-n", 2, "--tolerance", 0.01, "model.c", "-DSTATUS=3")
                        .expectSuccess())
                .isEqualTo("The runs agree, but both ended with status 3.\n");
    }

    @Test
    void aLargeDirectoryIsRefused() throws IOException {
        shell.write("model.c", "");
        try (RandomAccessFile sparse =
                new RandomAccessFile(shell.write("huge", "").toFile(), "rw")) {
            sparse.setLength(2L << 30);
        }
        Outcome outcome = shell.outgrow("verify", "-n", 2, "model.c");
        assertThat(outcome.err()).contains("more than 1 GiB");
        assertThat(outcome.status()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        -n 2                               | nothing to verify
        -n 2 ./model                       | no source file
        -n 2 absent.c                      | absent.c: it does not exist
        -n 2 model.c -o model              | -o cannot be used
        -n 2 --tolerance NaN model.c       | --tolerance must be
        -n 2 --ignore ( model.c            | --ignore
        -n 2 model.c -- --out=HERE/new.nc  | leads into the working directory
        """)
    void misuse(String words, String message) {
        shell.write("model.c", "");
        Outcome outcome = shell.outgrow(
                "verify",
                List.of(words.replace("HERE", shell.directory().toString()).split(" ")));
        assertThat(outcome.err()).contains(message);
        assertThat(outcome.status()).isEqualTo(2);
    }
}

package outgrow;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

/** Installing what is missing, with stand-ins for the package managers and for the search for tools. */
class SetupTest {
    private static final String SCRIPT = """
            source "$0/scripts/setup.sh"
            is_present() { [[ -e installed ]]; }
            have() { [[ $1 == "$MANAGER" ]]; }
            micromamba() { echo "$*" > installed; }
            export -f micromamba
            provide clang mpi
            """;

    @TempDir
    Path directory;

    private Outcome provide(String manager, String consent) {
        return Shell.in(directory)
                .with("MANAGER", manager)
                .with("OUTGROW_INSTALL", consent)
                .with("OUTGROW_CACHE", directory.resolve("my cache"))
                .run("bash", "-c", SCRIPT, Shell.ROOT);
    }

    @Test
    void condaInstallsFromCondaForgeIntoTheCache() {
        assertThat(provide("micromamba", "").expectSuccess()).isEmpty();
        assertThat(directory.resolve("installed"))
                .content()
                .startsWith("create --yes --prefix " + directory.resolve("my cache/tools"))
                .contains("--override-channels --channel conda-forge clang=22", "openmpi");
    }

    @Test
    void aDebianWithoutTheJdkStillGetsTheRest() {
        Outcome outcome = Shell.in(directory).with("OUTGROW_INSTALL", "yes").run("bash", "-c", """
                source "$0/scripts/setup.sh"
                is_present() { grep -qs "$1" installed; }
                have() { false; }
                is_debians_root() { true; }
                apt-get() { [[ $* != *jdk* ]] && echo "$*" >>installed; }
                export -f apt-get
                provide java clang
                """, Shell.ROOT);
        assertThat(outcome.err()).contains("missing: java.", "set OUTGROW_JAVA");
        outcome.expectStatus(1);
    }

    @Test
    void withoutConsentItPrintsTheCommands() {
        Outcome outcome = provide("micromamba", "no");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err())
                .contains(
                        "apt-get install --yes clang-22 llvm-22 libomp-22-dev libclang1-22 libopenmpi-dev",
                        "conda create");
        assertThat(directory.resolve("installed")).doesNotExist();
    }

    @Test
    void withoutAPackageManagerItPrintsTheCommands() {
        assertThat(provide("none", "yes").err()).contains("missing: clang mpi", "apt-get install");
    }
}

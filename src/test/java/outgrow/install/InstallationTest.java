package outgrow.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import outgrow.testing.Shell;

/** Packages Outgrow, unpacks it read-only somewhere else, and follows the tutorial with it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InstallationTest {
    private Shell shell;
    private Path prefix;

    @BeforeAll
    void install(@TempDir Path directory) {
        shell = Shell.in(directory);
        prefix = directory.resolve("Größe é/opt");
        shell.run(Shell.ROOT.resolve("scripts/install"), "--prefix", directory.resolve("first"))
                .expectSuccess();
        shell.run("sh", "-c", "mkdir \"${1%/*}\" && mv first \"$1\" && chmod -R a-w \"$1\"", "-", prefix)
                .expectSuccess();
        shell = shell.with("PATH", prefix.resolve("bin") + ":" + System.getenv("PATH"))
                .with("OUTGROW_JAVA", "/nowhere")
                .with("OUTGROW_INSTALL", "no");
    }

    private String script(String text) {
        return shell.run("bash", "-euo", "pipefail", "-c", text).expectSuccess();
    }

    private static String commandsOf(String page) throws IOException {
        return Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(Files.readString(Shell.ROOT.resolve(page)))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
    }

    @Test
    void theTutorialsCommandsWork() throws IOException {
        Files.copy(
                prefix.resolve("lib/outgrow/examples/ocean.f90"),
                shell.directory().resolve("ocean.f90"));
        String printed = script("exec 2>&1\n" + commandsOf("docs/tutorial.md"));
        String promised = Files.readAllLines(Shell.ROOT.resolve("docs/tutorial.md")).stream()
                .filter(line -> line.contains("at the centre"))
                .findFirst()
                .orElseThrow()
                .strip();
        assertThat(printed.lines().filter(promised::equals)).hasSizeGreaterThanOrEqualTo(3);
        assertThat(printed).contains("saved, with status 75", "resum");
        assertThat(shell.directory().resolve("report/report.html")).isNotEmptyFile();
    }

    /** The repository has the files as they are now, committed or not. */
    @Test
    void itInstallsFromAGitUrlAndAWrongArchiveLeavesThatAlone() {
        Shell plain = Shell.in(shell.directory().resolve("from git"));
        assumeTrue(plain.run("sh", "-c", "command -v git").status() == 0);
        assertThat(plain.run("bash", "-euc", """
                        git init -q origin
                        git -C origin --work-tree="$0" add .
                        git -C origin -c user.name=test -c user.email=test@example.org commit -qm all
                        "$0/scripts/install" --prefix=opt "file://$PWD/origin"
                        rm -rf origin
                        tar -C "$0" -czf sources.tar.gz scripts
                        "$0/scripts/install" --prefix opt sources.tar.gz 2>&1 || echo "status $?"
                        chmod -R a-w opt
                        opt/bin/outgrow run -n 2 -t 1 opt/lib/outgrow/examples/heat.c -- 200 20""", Shell.ROOT).expectSuccess())
                .contains("nothing was changed", "status 1", "2 threads: mean temperature 1.514181");
        assertThat(plain.directory().resolve("opt/lib/outgrow/packaging/environment.yml"))
                .exists();
    }

    @Test
    void itHasManualPagesAndCompletion() {
        assertThat(script("outgrow --version")).matches("outgrow \\d+\\.\\d+\\.\\d+\n");
        assertThat(prefix.resolve("share/man/man1/outgrow-ad-lint.1"))
                .content()
                .contains(".SH OPTIONS", "\\-\\-type NAME");
        assertThat(shell.run(
                                "bash",
                                "-c",
                                "source \"$1\"; COMP_LINE='outgrow ver' COMP_WORDS=(outgrow ver) COMP_CWORD=1; _complete_outgrow; echo \"${COMPREPLY[@]}\"",
                                "-",
                                prefix.resolve("share/bash-completion/completions/outgrow"))
                        .out())
                .isEqualTo("verify\n");
    }

    /** The stand-in notes its options, and runs the program as one rank. */
    @Test
    void inASlurmAllocationRanksAreStartedWithSrun() {
        shell.write(
                        "slurm/srun",
                        "#!/bin/bash\nwhile [[ $1 != /* ]]; do printf '%s ' \"$1\" >>options; shift; done; echo >>options; exec \"$@\"\n")
                .toFile()
                .setExecutable(true);
        assertThat(
                        script(
                                inAllocationOf("n1 n2 n3")
                                        + "outgrow run -n 4 -t 8 true; outgrow doctor --hosts; outgrow doctor --hosts b,a; cat options"))
                .contains(
                        "ran on 3 ranks, one on each host",
                        "-n 4 --kill-on-bad-exit=1 --cpus-per-task=8 \n",
                        "-n 3 --kill-on-bad-exit=1 --cpus-per-task=1 --distribution=arbitrary --nodelist n1,n2,n3",
                        "--distribution=arbitrary --nodelist b,a");
    }

    /** Left to itself, mpirun would fill the first node, and the trial would cross no link. */
    @Test
    void anAllocationsNodesAreNamedToMpirunToo() {
        shell.write("slurm/launch", "#!/bin/sh\nprintf '%s ' \"$@\" >launched\n")
                .toFile()
                .setExecutable(true);
        assertThat(script(inAllocationOf("n1 n2") + "OUTGROW_MPIRUN=launch outgrow doctor --hosts; cat launched"))
                .contains("-n 2 -host n1,n2 ");
    }

    @Test
    void theSurveyTakesAnAllocationsNodes() {
        assertThat(script(inAllocationOf("n1") + "! outgrow machine --hosts 2>&1"))
                .contains("has only n1");
        assertThat(script(inAllocationOf("") + "! outgrow machine --hosts 2>&1"))
                .contains("did not list the nodes n[1-9]");
    }

    /** Returns the start of a script. */
    private String inAllocationOf(String nodes) {
        shell.write(
                        "slurm/scontrol",
                        "#!/bin/sh\n[ \"$*\" = 'show hostnames n[1-9]' ] && printf '%s\\n' " + nodes + "\n")
                .toFile()
                .setExecutable(true);
        return "export PATH=$PWD/slurm:$PATH SLURM_JOB_ID=7 SLURM_JOB_NODELIST='n[1-9]'; ";
    }

    /** As when Slurm's default, such as Debian's, is not the plugin that the MPI needs. */
    @Test
    void aFailingSrunGetsSlurmsRemedy() {
        shell.write("slurm/srun", "#!/bin/sh\necho no PMI >&2; exit 1\n")
                .toFile()
                .setExecutable(true);
        assertThat(script("export PATH=$PWD/slurm:$PATH SLURM_JOB_ID=7; ! outgrow doctor 2>&1"))
                .contains("slurm/srun\n", "no PMI", "SLURM_MPI_TYPE", "`srun hostname`")
                .doesNotContain("`mpirun hostname`", "\nmpirun");
    }

    @Test
    void theDoctorTriesNamedHosts() {
        assertThat(script("outgrow doctor --hosts localhost,localhost,localhost"))
                .contains("ran on 3 ranks", prefix.resolve("lib/outgrow/java").toString());
    }
}

package outgrow.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import outgrow.diagnostics.Failure;
import outgrow.driver.CompilerArguments.Goal;
import outgrow.driver.CompilerArguments.Kind;

class ArgumentsTest {
    private static CompilerArguments parse(String line) {
        return CompilerArguments.parse(Words.split(line));
    }

    @ParameterizedTest
    @CsvSource({
        "a.c, PROGRAM",
        "a.o -lm, PROGRAM",
        "-c a.c, OBJECT",
        "-c -S a.c, ASSEMBLY",
        "-MD -c a.c, OBJECT",
        "-MM a.c, NO_CODE",
        "-c -E a.c, NO_CODE",
        "-v, NO_CODE",
        "-Wl --version, NO_CODE",
        "-print-search-dirs, NO_CODE",
        "-I -c a.c, PROGRAM"
    })
    void goal(String line, Goal goal) {
        assertThat(parse(line).goal()).isEqualTo(goal);
    }

    @Test
    void eachStepGetsItsOwnArguments() {
        CompilerArguments arguments =
                parse("-O2 -include b.c a.c -fopenmp -MF x.c -L lib -lm -oout -Xclang -o -fnew-flag b.a");
        assertThat(arguments.wordsOf(Kind.SOURCE)).containsExactly("a.c");
        assertThat(arguments.wordsOf(Kind.GENERAL))
                .containsExactly("-O2", "-include", "b.c", "-Xclang", "-o", "-fnew-flag");
        assertThat(arguments.wordsOf(Kind.DEPENDENCIES)).containsExactly("-MF", "x.c");
        assertThat(arguments.wordsOf(Kind.LINK)).containsExactly("-L", "lib", "-lm", "b.a");
        assertThat(arguments.output()).hasValue("out");
    }

    @Test
    void aLanguageHoldsUntilItIsReset() {
        assertThat(parse("-xc one two -x none three").wordsOf(Kind.SOURCE))
                .containsExactly("-x", "c", "one", "-x", "c", "two");
    }

    @Test
    void responseFilesNestAndMayBeUtf16(@TempDir Path directory) throws IOException {
        Path inner =
                Files.writeString(directory.resolve("inner"), "-DA=\"x y\" \\\r\n '' a\\ b", StandardCharsets.UTF_16);
        Path outer = Files.writeString(directory.resolve("outer"), "-c @" + inner + " @missing");
        assertThat(Words.expandResponseFiles(List.of("@" + outer)))
                .containsExactly("-c", "-DA=x y", "", "a b", "@missing");
        Files.writeString(inner, "@" + outer);
        assertThatThrownBy(() -> parse("@" + outer))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("includes itself");
    }

    @Test
    void mpiFlagsLoseWhatBelongsToAnotherCompiler() {
        Mpi mpi = Mpi.of(
                Path.of("mpicc"),
                Words.split("gcc -flto=auto -I/mpi/include -L/mpi/lib -Xlinker -rpath -Xlinker /mpi/lib -lmpi"));
        assertThat(mpi.compileFlags()).containsExactly("-I/mpi/include");
        assertThat(mpi.linkFlags())
                .containsExactly("-L/mpi/lib", "-Xlinker", "-rpath", "-Xlinker", "/mpi/lib", "-lmpi");
    }

    @Test
    void anMpiThatGivesNoRunPathGetsOne() {
        assertThat(Mpi.of(Path.of("mpicc"), Words.split("cc -L/mpi/lib -lmpi")).linkFlags())
                .containsExactly("-L/mpi/lib", "-lmpi", "-Xlinker", "-rpath", "-Xlinker", "/mpi/lib");
    }
}

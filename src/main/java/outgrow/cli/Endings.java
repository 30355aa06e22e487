package outgrow.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Problem;
import outgrow.diagnostics.Spelling;
import outgrow.diagnostics.StandardStream;
import outgrow.report.Figures;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever has ended a command into a message and an exit status. */
final class Endings {
    private Endings() {}

    static int explain(Throwable cause) {
        return switch (cause) {
            case Failure failure -> {
                System.err.print(failure.getMessage());
                yield failure.status();
            }
            case ParameterException mistake -> explain(misuse(mistake));
            case UncheckedIOException wrapped -> explain(requireNonNull(wrapped.getCause()));
            case IOException fault ->
                explain(Failure.of(
                        (fault instanceof FileSystemException named ? named.getFile() + ": " : "")
                                + Failure.reasonFor(fault),
                        "Check the permissions and the room on the disk, also of TMPDIR and OUTGROW_CACHE."));
            case InvalidPathException name -> explain(unreadableWord(name.getInput()));
            case OutOfMemoryError _ ->
                explain(Failure.of(
                        "out of memory, of which Java may use "
                                + Figures.bytes(Runtime.getRuntime().maxMemory()),
                        "Check that the input is the right file, or allow more, as in JDK_JAVA_OPTIONS=-Xmx16g."));
            case StackOverflowError _ ->
                explain(Failure.of("the input is nested too deeply", "Check that it is the right file, or split it."));
            default -> {
                System.err.println(
                        Problem.of("internal fault", "Please report it, with the input and the lines below."));
                cause.printStackTrace(System.err);
                yield 1;
            }
        };
    }

    static Failure unreadableWord(String word) {
        return Failure.misuse(
                "'" + word + "' is not in the encoding " + System.getProperty("native.encoding"),
                "Write names and arguments in UTF-8, and set LC_ALL to a UTF-8 locale that `locale -a` lists.");
    }

    /** A stream swallows its errors. A pipe's reader, such as head, may stop when it likes. */
    static void requireWritten(PrintStream out) {
        if (out.checkError() && !StandardStream.OUTPUT.isPipe()) {
            throw Failure.of("cannot write to standard output", "Check that the disk has room.");
        }
    }

    private static Failure misuse(ParameterException mistake) {
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        String help = "`" + command.qualifiedName() + " --help` says what it takes.";
        if (mistake instanceof UnmatchedArgumentException unmatched) {
            String word = unmatched.getUnmatched().getFirst();
            if (word.startsWith("-")) {
                return Failure.misuse(
                        "unknown option '" + word + "'",
                        Spelling.suggest(word, command.optionsMap().keySet()));
            }
            return command.subcommands().isEmpty()
                    ? Failure.misuse("unexpected '" + word + "'", help)
                    : Failure.misuse(
                            "unknown command '" + word + "'",
                            Spelling.suggest(word, command.subcommands().keySet()));
        }
        String cause = String.valueOf(mistake.getMessage());
        if (cause.equals("Missing required subcommand")) {
            command.commandLine().usage(System.err);
            return Failure.reported(2);
        }
        return Failure.misuse(
                Character.toLowerCase(cause.charAt(0))
                        + cause.substring(1).replaceFirst("(?s)\\(java\\.[\\w.]+: ([^\n]*).*\\)", "($1)"),
                help);
    }
}

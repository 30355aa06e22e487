package outgrow.diagnostics;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Ends a command with an exit status. The message is all that the user sees, and may be empty. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    private Failure(int status, List<Problem> problems) {
        super(problems.stream().map(problem -> problem + "\n").collect(Collectors.joining()));
        this.status = status;
    }

    public static Failure of(List<Problem> problems) {
        return new Failure(1, problems);
    }

    public static Failure of(String cause, String remedy) {
        return of(List.of(Problem.of(cause, remedy)));
    }

    public static Failure at(Place place, String cause, String remedy) {
        return of(List.of(Problem.at(place, cause, remedy)));
    }

    /** The command line is at fault. */
    public static Failure misuse(String cause, String remedy) {
        return new Failure(2, List.of(Problem.of(cause, remedy)));
    }

    /** Another program failed, and has said why. */
    public static Failure reported(int status) {
        return new Failure(status, List.of());
    }

    /** In the system's words, without the file's name. */
    public static String reasonFor(IOException cause) {
        return switch (cause) {
            case NoSuchFileException _ -> "no such file or directory";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _ -> "a file is in the way";
            case FileSystemException other -> Objects.requireNonNullElse(other.getReason(), "it cannot be used");
            default -> String.valueOf(cause.getMessage());
        };
    }

    public int status() {
        return status;
    }
}

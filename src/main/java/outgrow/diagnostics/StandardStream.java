package outgrow.diagnostics;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What this process's own streams lead to. */
public enum StandardStream {
    INPUT(0),
    OUTPUT(1),
    ERROR(2);

    private final int descriptor;

    StandardStream(int descriptor) {
        this.descriptor = descriptor;
    }

    public boolean isTerminal() {
        return leadsTo("/dev/(pts/|tty|console).*");
    }

    public boolean isPipe() {
        return leadsTo("(pipe|socket):.*");
    }

    private boolean leadsTo(String pattern) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString()
                    .matches(pattern);
        } catch (IOException closed) {
            return false;
        }
    }
}

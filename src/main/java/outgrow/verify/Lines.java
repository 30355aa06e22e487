package outgrow.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;
import java.util.regex.Pattern;
import outgrow.diagnostics.Encoding;

/** A cursor over the lines of a stream that are not ignored. */
final class Lines {
    private static final int EXCERPT_LENGTH = 100;

    private final BufferedReader reader;
    private final List<Pattern> ignored;
    private String text = "";
    private long number;
    private boolean ended;

    /** Latin-1 keeps all bytes apart, whatever the real encoding. */
    Lines(InputStream stream, List<Pattern> ignored) {
        this.reader = new BufferedReader(new InputStreamReader(stream, ISO_8859_1));
        this.ignored = ignored;
    }

    /** Returns whether there was another line. */
    boolean advance() throws IOException {
        do {
            String line = reader.readLine();
            ended = line == null;
            text = line == null ? "" : line;
            number++;
        } while (!ended
                && ignored.stream()
                        .anyMatch(pattern ->
                                pattern.matcher(Encoding.decode(text)).find()));
        return !ended;
    }

    String text() {
        return text;
    }

    long number() {
        return number;
    }

    /** The line, or the part around a column if it is long. */
    String excerpt(int column) {
        if (ended) {
            return "(no more lines)";
        }
        int start = Math.clamp(column - EXCERPT_LENGTH / 3, 0, Math.max(0, text.length() - EXCERPT_LENGTH));
        int end = Math.min(text.length(), start + EXCERPT_LENGTH);
        return (start > 0 ? "..." : "")
                + Encoding.decode(text.substring(start, end)).strip()
                + (end < text.length() ? "..." : "");
    }
}

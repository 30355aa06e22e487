package outgrow.clang;

import java.nio.file.Path;

/** Bytes of a file, from {@code start} up to but excluding {@code end}. What is in no file has an empty path. */
public record Span(Path file, int start, int end) {
    public boolean contains(Span other) {
        return file.equals(other.file) && start <= other.start && other.end <= end;
    }

    public Span part(int from, int to) {
        return new Span(file, from, to);
    }

    public int length() {
        return end - start;
    }
}

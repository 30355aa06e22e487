package outgrow.diagnostics;

/** A place in a user's file. A line or column of zero is unknown. */
public record Place(String file, int line, int column) {
    @Override
    public String toString() {
        return file + (line == 0 ? "" : ":" + line + (column == 0 ? "" : ":" + column));
    }
}

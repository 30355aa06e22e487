package outgrow.profile.trace;

/** A line of the user's source. */
public record Location(String file, int line, String function) {
    public static final Location UNKNOWN = new Location("", 0, "");

    public boolean isKnown() {
        return line > 0;
    }

    /** Written out, since it is looked up for most records of a trace, and a record's own methods are slow without the optimising JIT. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Location that
                && line == that.line
                && file.equals(that.file)
                && function.equals(that.function);
    }

    @Override
    public int hashCode() {
        return 31 * file.hashCode() + line;
    }

    @Override
    public String toString() {
        return isKnown() ? file.substring(file.lastIndexOf('/') + 1) + ":" + line : "an unknown line";
    }
}

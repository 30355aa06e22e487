package outgrow.profile.trace;

/** A line of the user's source. */
public record Location(String file, int line, String function) {
    public static final Location UNKNOWN = new Location("", 0, "");

    public boolean isKnown() {
        return line > 0;
    }

    @Override
    public String toString() {
        return isKnown() ? file.substring(file.lastIndexOf('/') + 1) + ":" + line : "an unknown line";
    }
}

package outgrow.profile.trace;

/** What a thread can be doing. */
public enum Activity {
    COMPUTING("computing"),
    SERIAL("serial code"),
    BARRIER("barrier"),
    IDLE("idle"),
    PAGES("waiting for data"),
    LOCK("lock"),
    FILE("files"),
    MPI("MPI");

    private final String label;

    Activity(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}

package outgrow.verify;

/** What each run has at one place. */
public record Difference(String place, String stock, String distributed) {
    @Override
    public String toString() {
        return place + "\n  stock:       " + stock + "\n  distributed: " + distributed;
    }
}

package outgrow.profile.trace;

import java.util.List;

/** Where one thread's records lie. {@code index} is its place in its rank, and negative for one of the runtime's own. */
public record ThreadTrace(RankTrace rank, int index, List<Long> chunks) {
    public boolean runsProgram() {
        return index >= 0;
    }

    public String name() {
        return "rank " + rank.number() + (index == 0 ? "" : ", thread " + index);
    }
}

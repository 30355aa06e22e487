package outgrow.profile;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import outgrow.profile.Loss.Cause;
import outgrow.profile.trace.Location;
import outgrow.report.Figures;

/** Says why a variable's data moves at a line of parallel code. */
record TrafficLosses(Analysis analysis) {
    /** A halo is a small part of what a loop touches, and not much more is sent than it needs, in whole pages. */
    private static final double LARGEST_HALO = 0.2;

    private static final double MOST_EXCESS = 4;

    /** A loop that scatters a variable also makes the next one fetch it back, and so gets the blame for both. */
    Loss of(Ledger.Key key, Ledger.Entry entry) {
        Variable variable = key.variable();
        double ns = entry.tally.waited / analysis.threads();
        String moves =
                "`" + variable.name + "` moves " + Figures.bytes(Math.round(entry.tally.bytes)) + " between ranks here";
        Optional<String> name = Optional.of(variable.name);
        if (isHalo(key, entry)) {
            return new Loss(
                    Cause.HALO,
                    ns,
                    key.location(),
                    name,
                    moves + ", in about " + Figures.plural(Math.round(entry.tally.messages), "message") + ".");
        }
        return culprit(key, other -> !other.serial() && hasPattern(other, "columns"))
                .map(location -> new Loss(
                        Cause.COLUMNS,
                        ns,
                        location,
                        name,
                        "Each thread's part of `" + variable.name + "` is scattered over all its rows, so "
                                + allOf(variable) + " of it move between ranks."))
                .or(() -> culprit(key, this::sharesPages)
                        .map(location -> new Loss(
                                Cause.FALSE_SHARING,
                                ns,
                                location,
                                name,
                                "The ranks write different parts of the same pages of `" + variable.name + "`, so "
                                        + allOf(variable) + " of it move between them.")))
                .orElseGet(() -> hasPattern(key, "indirect")
                        ? new Loss(
                                Cause.INDIRECT,
                                ns,
                                key.location(),
                                name,
                                moves + ", since the indices lead into other ranks' parts.")
                        : new Loss(
                                Cause.REMOTE_DATA,
                                ns,
                                key.location(),
                                name,
                                moves + ", since another loop, or serial code, has used it elsewhere."));
    }

    private boolean isHalo(Ledger.Key key, Ledger.Entry entry) {
        Footprints.Volume volume = analysis.volumeAt(key);
        Usage.Site site = analysis.usage().sites.get(key.location());
        double rounding = site == null
                ? 0
                : 2.0 * Move.PAGE_BYTES * (double) LongStream.of(site.runs).sum();
        return entry.tally.bytes < LARGEST_HALO * (volume.read + volume.written)
                && entry.tally.bytes < MOST_EXCESS * (volume.remote() + rounding);
    }

    private boolean sharesPages(Ledger.Key key) {
        Ledger.Entry entry = analysis.ledger().entries.get(key);
        return entry != null && !key.serial() && !isHalo(key, entry) && analysis.falseSharingAt(key) > 0.5;
    }

    private boolean hasPattern(Ledger.Key key, String pattern) {
        return analysis.program().hasPattern(key.location(), key.variable(), pattern);
    }

    /** The line itself, or else another that moves a good part as much of the variable. */
    private Optional<Location> culprit(Ledger.Key key, Predicate<Ledger.Key> guilty) {
        double own = bytesAt(key);
        return Stream.concat(
                        Stream.of(key),
                        analysis.ledger().keysOf(key.variable()).stream()
                                .filter(other -> bytesAt(other) * MOST_EXCESS >= own)
                                .sorted(comparingDouble(other -> -bytesAt(other))))
                .filter(guilty)
                .map(Ledger.Key::location)
                .findFirst();
    }

    private double bytesAt(Ledger.Key key) {
        return requireNonNull(analysis.ledger().entries.get(key)).tally.bytes;
    }

    private String allOf(Variable variable) {
        return Figures.bytes(Math.round(analysis.ledger().keysOf(variable).stream()
                .mapToDouble(this::bytesAt)
                .sum()));
    }
}

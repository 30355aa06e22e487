package outgrow.profile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import outgrow.profile.trace.Kind;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Location;
import outgrow.profile.trace.RankTrace;
import outgrow.profile.trace.Strand;
import outgrow.profile.trace.Trace;

/** Charges bytes, messages, faults and waiting to variables, lines and pairs of ranks. */
final class Ledger {
    private static final int MOST_WATCHED_PAGES = 20_000;
    private static final int SEVERAL_WRITERS = -1;

    /** Its methods are written out for speed, like {@link Location}'s. */
    record Key(Location location, boolean serial, Variable variable) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Key that
                    && variable == that.variable
                    && serial == that.serial
                    && location.equals(that.location);
        }

        @Override
        public int hashCode() {
            return 31 * location.hashCode() + variable.name.hashCode();
        }
    }

    record Route(int from, int to) {}

    private static final class WatchedPage {
        int writer;
        double bytes;
    }

    /** What one line does to one variable. */
    static final class Entry {
        final Tally tally = new Tally();
        double changeBytes;
        private final Map<Long, WatchedPage> changedPages = new HashMap<>();

        /** The share of the bytes that are changes to pages which several ranks write. */
        double falseSharing() {
            double watched = changedPages.values().stream()
                    .mapToDouble(page -> page.bytes)
                    .sum();
            double shared = changedPages.values().stream()
                    .filter(page -> page.writer == SEVERAL_WRITERS)
                    .mapToDouble(page -> page.bytes)
                    .sum();
            return watched == 0 ? 0 : shared / watched * changeBytes / tally.bytes;
        }

        private void noteChange(long pageNumber, int rank, double bytes) {
            WatchedPage page = changedPages.get(pageNumber);
            if (page == null && changedPages.size() < MOST_WATCHED_PAGES) {
                page = new WatchedPage();
                page.writer = rank;
                changedPages.put(pageNumber, page);
            }
            if (page != null) {
                page.writer = page.writer == rank ? rank : SEVERAL_WRITERS;
                page.bytes += bytes;
            }
        }
    }

    /** A part of the wait that is under way. */
    private record Cause(Entry entry, @Nullable Tally route, double bytes) {}

    final Map<Key, Entry> entries = new HashMap<>();
    final Map<Variable, Map<Route, Tally>> routes = new HashMap<>();
    boolean sampled;

    private final Map<Variable, List<Key>> keys = new HashMap<>();
    private final Trace trace;
    private final Lines lines;
    private final Variables variables;
    private final Map<Strand, Wait> underWay = new HashMap<>();
    private final Map<Location, Double> messagesAt = new HashMap<>();

    private double pageWaits;
    private double explainedPageWaits;

    /** What is known so far of one thread's wait. */
    private static final class Wait {
        final List<Cause> causes = new ArrayList<>();
        final List<Transfer> transfers = new ArrayList<>();

        @Nullable
        Fault fault;

        double weight = 1;

        void forget() {
            causes.clear();
            fault = null;
        }
    }

    private record Fault(Key key, long address) {}

    /** A part of the MPI call that is under way. */
    private record Transfer(Variable variable, @Nullable Route route, boolean sends, long bytes) {}

    Ledger(Trace trace, Lines lines, Variables variables) {
        this.trace = trace;
        this.lines = lines;
        this.variables = variables;
    }

    void read(Strand record) {
        Wait wait = underWay.computeIfAbsent(record, _ -> new Wait());
        switch (record.kind) {
            case FAULT -> noteFault(record, wait);
            case MOVE -> noteMove(record, wait);
            case PAGE_WAIT -> endPageWait(record, wait);
            case FORK, BARRIER, LOCK, FILE_WAIT, END -> wait.forget();
            case SEND, RECEIVE, COLLECTIVE -> noteTransfer(record, wait);
            case CALL -> endCall(record, wait);
            default -> {}
        }
        if (!record.thread.runsProgram()) {
            wait.forget();
        }
    }

    /** Scales what was sampled to the exact totals, and shares out the messages and the barriers' time at each line by bytes. */
    void close(Map<Location, Double> barrierNs) {
        Tally found = Tally.sum(entries.values().stream().map(entry -> entry.tally));
        boolean scales = sampled && trace.isComplete();
        double bytes = scales
                ? ratio(
                        (double) trace.ranks().stream()
                                .mapToLong(RankTrace::dataBytes)
                                .sum(),
                        found.bytes)
                : 1;
        double faults = scales
                ? ratio(
                        (double) trace.ranks().stream()
                                .mapToLong(RankTrace::faults)
                                .sum(),
                        found.faults)
                : 1;
        double waits = sampled ? ratio(pageWaits, explainedPageWaits) : 1;
        Stream.concat(
                        entries.values().stream().map(entry -> entry.tally),
                        routes.values().stream().flatMap(pairs -> pairs.values().stream()))
                .forEach(tally -> {
                    tally.bytes *= bytes;
                    tally.faults *= faults;
                    tally.waited *= waits;
                });
        entries.values().forEach(entry -> entry.changeBytes *= bytes);
        entries.entrySet().stream()
                .collect(Collectors.groupingBy(
                        entry -> entry.getKey().location(),
                        Collectors.mapping(Map.Entry::getValue, Collectors.toList())))
                .forEach((location, here) -> {
                    double moved = here.stream()
                            .mapToDouble(entry -> entry.tally.bytes)
                            .sum();
                    double changed = here.stream()
                            .mapToDouble(entry -> entry.changeBytes)
                            .sum();
                    for (Entry entry : here) {
                        entry.tally.messages += messagesAt.getOrDefault(location, 0.0)
                                * (moved == 0 ? 1.0 / here.size() : entry.tally.bytes / moved);
                        entry.tally.waited += barrierNs.getOrDefault(location, 0.0) * ratio(entry.changeBytes, changed);
                    }
                });
    }

    List<Key> keysOf(Variable variable) {
        return keys.getOrDefault(variable, List.of());
    }

    static double ratio(double part, double whole) {
        return whole == 0 ? 0 : part / whole;
    }

    private Entry entry(Key key) {
        Entry entry = entries.get(key);
        if (entry == null) {
            entry = new Entry();
            entries.put(key, entry);
            keys.computeIfAbsent(key.variable(), _ -> new ArrayList<>()).add(key);
        }
        return entry;
    }

    private Tally route(Variable variable, Route route) {
        return routes.computeIfAbsent(variable, _ -> new HashMap<>()).computeIfAbsent(route, _ -> new Tally());
    }

    /** Serial code has no loop to go by, so its faults count at their own lines. */
    private void noteFault(Strand record, Wait wait) {
        Location location =
                record.site == 0 ? lines.of(record, record.framesOr(record.first)) : lines.of(record, record.site);
        Key key = new Key(location, record.serial, variables.at(record, record.second));
        wait.weight = Move.weightOf(record);
        sampled |= wait.weight > 1;
        entry(key).tally.faults += wait.weight;
        wait.fault = wait.fault == null ? new Fault(key, record.second) : wait.fault;
    }

    private void noteMove(Strand record, Wait wait) {
        wait.weight = Move.weightOf(record);
        sampled |= wait.weight > 1;
        Fault cause = Move.arrives(record) ? wait.fault : null;
        Location location = cause != null ? cause.key().location() : lines.of(record, record.site);
        int receivers = record.peer == Move.TO_EVERYONE ? trace.rankCount() - 1 : 1;
        messagesAt.merge(location, receivers * Move.messagesOf(record), Double::sum);
        ObjDoubleConsumer<Variable> charge =
                (variable, share) -> charge(record, wait, new Key(location, record.serial, variable), share, receivers);
        if (cause != null
                && record.second - record.first == Move.PAGE_BYTES
                && cause.address() / Move.PAGE_BYTES == record.first / Move.PAGE_BYTES) {
            charge.accept(cause.key().variable(), 1);
        } else {
            variables.divide(record, record.first, record.second, charge);
        }
    }

    private void charge(Strand record, Wait wait, Key key, double share, int receivers) {
        double bytes = share * Move.bytesOf(record);
        Entry entry = entry(key);
        entry.tally.bytes += receivers * bytes;
        Tally route = null;
        for (int i = 1; i <= receivers && record.peer != record.rank(); i++) {
            int peer = record.peer == Move.TO_EVERYONE ? (record.rank() + i) % trace.rankCount() : record.peer;
            route = route(
                    key.variable(),
                    Move.arrives(record) ? new Route(peer, record.rank()) : new Route(record.rank(), peer));
            route.bytes += bytes;
            route.messages += share * Move.messagesOf(record);
        }
        if (Move.arrives(record)) {
            wait.causes.add(new Cause(entry, route, bytes));
        } else {
            entry.changeBytes += receivers * bytes;
        }
        if (Move.typeOf(record) == Move.Type.CHANGES) {
            entry.noteChange(record.first / Move.PAGE_BYTES, record.rank(), bytes);
        }
    }

    private void endPageWait(Strand record, Wait wait) {
        double bytes = wait.causes.stream().mapToDouble(Cause::bytes).sum();
        double waited = wait.weight * record.waited;
        pageWaits += record.waited;
        if (bytes > 0) {
            for (Cause cause : wait.causes) {
                cause.entry().tally.waited += waited * cause.bytes() / bytes;
                if (cause.route() != null) {
                    cause.route().waited += waited * cause.bytes() / bytes;
                    cause.route().faults += wait.fault == null ? 0 : wait.weight * cause.bytes() / bytes;
                }
            }
        } else if (wait.fault != null) {
            entry(wait.fault.key()).tally.waited += waited;
        }
        explainedPageWaits += bytes > 0 || wait.fault != null ? waited : 0;
        wait.forget();
    }

    private void noteTransfer(Strand record, Wait wait) {
        Route route = switch (record.kind) {
            case SEND -> new Route(record.rank(), record.peer);
            case RECEIVE -> new Route(record.peer, record.rank());
            default -> null;
        };
        if (record.first != 0) {
            wait.transfers.add(new Transfer(
                    variables.at(record, record.first), route, record.kind != Kind.RECEIVE, record.second));
        }
    }

    /** Bytes and messages count where they are sent, and waiting wherever it happens. */
    private void endCall(Strand record, Wait wait) {
        for (Transfer transfer : wait.transfers) {
            Tally part = new Tally();
            part.bytes = transfer.sends() ? transfer.bytes() : 0;
            part.messages = transfer.sends() ? 1 : 0;
            part.waited = (double) record.waited / wait.transfers.size();
            entry(new Key(lines.of(record, record.site), false, transfer.variable()))
                    .tally
                    .add(part, 1);
            if (transfer.route() != null) {
                route(transfer.variable(), transfer.route()).add(part, 1);
            }
        }
        wait.transfers.clear();
    }
}

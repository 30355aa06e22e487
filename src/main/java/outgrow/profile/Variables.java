package outgrow.profile;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;
import outgrow.profile.trace.Cursor;
import outgrow.profile.trace.Image;
import outgrow.profile.trace.Kind;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Location;
import outgrow.profile.trace.RankTrace;
import outgrow.profile.trace.Trace;

/** The program's variables, where they lay, and for how long. */
final class Variables {
    private static final long TIB = 1L << 40;
    private static final int MOST_ALLOCATIONS = 500;

    private record Change(
            long time,
            int rank,
            long address,
            long bytes,
            @Nullable Variable variable,
            boolean allocates) {}

    private record Series(Variable variable, int rank, long bytes) {}

    private static final class Lives {
        long count;
        long bornAt;
        long ended;
        double totalNs;
    }

    final Variable unknown;

    private final Trace trace;
    private final Variable locals;
    private final Variable threadprivate;
    private final Map<Integer, AddressMap> maps = new HashMap<>();
    private final Map<Series, Lives> lives = new LinkedHashMap<>();

    Variables(Trace trace, Program program, Lines lines) {
        this.trace = trace;
        Naming naming = new Naming(program, lines);
        unknown = naming.standIn("(unknown)");
        locals = naming.standIn("(local variables)");
        threadprivate = naming.standIn("(threadprivate variables)");
        List<Change> changes = new ArrayList<>();
        trace.forEachRecord(record -> {
            if (record.kind == Kind.ALLOCATE
                    || record.kind == Kind.FREE
                    || (record.kind == Kind.NAME && record.second > 0)) {
                Variable variable = switch (record.kind) {
                    case ALLOCATE -> naming.allocatedBy(record);
                    case NAME -> naming.named(record.text(), Location.UNKNOWN);
                    default -> null;
                };
                changes.add(new Change(
                        record.time,
                        record.rank(),
                        record.first,
                        record.second,
                        variable,
                        record.kind == Kind.ALLOCATE));
            }
        });
        addGlobals(lines, naming);
        changes.sort(comparingLong(Change::time));
        play(changes);
    }

    /** Visits the variables in a range of addresses, with their shares of what is known there. */
    void divide(Cursor record, long start, long end, ObjDoubleConsumer<Variable> visit) {
        AddressMap map = mapOf(record.rank());
        long[] known = {0};
        map.forEach(start, end, record.time, (_, from, to) -> known[0] += to - from);
        if (known[0] > 0) {
            map.forEach(
                    start,
                    end,
                    record.time,
                    (variable, from, to) -> visit.accept(variable, (double) (to - from) / known[0]));
        } else {
            boolean shared = !trace.isPlainMpi() && start >= TIB && start < 16 * TIB;
            visit.accept(!shared ? unknown : start < 2 * TIB ? threadprivate : locals, 1);
        }
    }

    Variable at(Cursor record, long address) {
        Variable[] found = {unknown};
        divide(record, address, address + 1, (variable, _) -> found[0] = variable);
        return found[0];
    }

    /** A plain MPI program has one for each rank. */
    AddressMap mapOf(int rank) {
        return maps.computeIfAbsent(spaceOf(rank), _ -> new AddressMap());
    }

    /** The largest first. */
    List<Report.Allocation> allocations() {
        return lives.entrySet().stream()
                .filter(entry -> entry.getKey().variable().isNamed)
                .map(entry -> {
                    Series series = entry.getKey();
                    Lives all = entry.getValue();
                    return new Report.Allocation(
                            series.variable().name,
                            series.variable().location,
                            series.rank(),
                            series.bytes(),
                            all.count,
                            all.bornAt / 1e9,
                            all.totalNs / all.count / 1e9,
                            all.count - all.ended);
                })
                .sorted(comparingDouble(allocation -> -(double) allocation.bytes() * allocation.count()))
                .limit(MOST_ALLOCATIONS)
                .toList();
    }

    private void addGlobals(Lines lines, Naming naming) {
        for (RankTrace rank : trace.isPlainMpi() ? trace.ranks() : trace.ranks().subList(0, 1)) {
            for (Image image : lines.usersImages(rank)) {
                for (Lines.Global global : lines.globalsOf(image)) {
                    Variable variable = naming.global(global.name());
                    variable.bytes = Math.max(variable.bytes, global.bytes());
                    mapOf(rank.number()).add(global.address(), global.address() + global.bytes(), 0, variable);
                }
            }
        }
    }

    private int spaceOf(int rank) {
        return trace.isPlainMpi() ? rank : 0;
    }

    private void play(List<Change> changes) {
        Map<Integer, Map<Long, Change>> living = new HashMap<>();
        Map<Variable, Long> held = new HashMap<>();
        for (Change change : changes) {
            Map<Long, Change> space = living.computeIfAbsent(spaceOf(change.rank()), _ -> new HashMap<>());
            Variable variable = change.variable();
            Change ended = variable == null || change.allocates() ? space.remove(change.address()) : null;
            if (ended != null) {
                livesOf(ended).ended++;
                livesOf(ended).totalNs -= trace.end() - change.time();
                held.merge(requireNonNull(ended.variable()), -ended.bytes(), Long::sum);
            }
            if (variable == null) {
                continue;
            }
            mapOf(change.rank()).add(change.address(), change.address() + change.bytes(), change.time(), variable);
            variable.bytes = Math.max(
                    variable.bytes,
                    change.allocates() ? held.merge(variable, change.bytes(), Long::sum) : change.bytes());
            if (change.allocates()) {
                space.put(change.address(), change);
                Lives all = livesOf(change);
                all.bornAt = all.count++ == 0 ? change.time() : all.bornAt;
                all.totalNs += trace.end() - change.time();
            }
        }
    }

    private Lives livesOf(Change birth) {
        return lives.computeIfAbsent(
                new Series(requireNonNull(birth.variable()), birth.rank(), birth.bytes()), _ -> new Lives());
    }
}

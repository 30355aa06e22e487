package outgrow.profile;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;
import outgrow.profile.trace.Cursor;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.RankTrace;
import outgrow.profile.trace.Trace;

/** The program's variables, where they lay, and for how long. */
final class Variables {
    private static final long TIB = 1L << 40;
    private static final int MOST_ALLOCATIONS = 500;

    private record Series(Variable variable, int rank, long bytes) {}

    private static final class Lives {
        long count;
        long bornAt;
        long ended;
        double totalNs;
    }

    final Variable unknown;

    private final Trace trace;
    private final Naming naming;
    private final Map<Integer, Map<Long, Series>> living = new HashMap<>();
    private final Map<Variable, Long> held = new HashMap<>();
    private final Variable locals;
    private final Variable threadprivate;
    private final Map<Integer, AddressMap> maps = new HashMap<>();
    private final Map<Series, Lives> lives = new LinkedHashMap<>();

    Variables(Trace trace, Program program, Lines lines) {
        this.trace = trace;
        naming = new Naming(program, lines);
        unknown = naming.standIn("(unknown)");
        locals = naming.standIn("(local variables)");
        threadprivate = naming.standIn("(threadprivate variables)");
        for (RankTrace rank : trace.isPlainMpi() ? trace.ranks() : trace.ranks().subList(0, 1)) {
            lines.usersImages(rank).stream()
                    .flatMap(image -> lines.globalsOf(image).stream())
                    .forEach(global -> name(rank.number(), global.address(), global.bytes(), global.name()));
        }
    }

    /** In order of time, so that the map is right for each record. */
    void read(Cursor record) {
        switch (record.kind) {
            case ALLOCATE -> allocate(record, naming.allocatedBy(record));
            case FREE -> free(record);
            case NAME -> name(record.rank(), record.first, record.second, record.text());
            default -> {}
        }
    }

    /** Visits the variables in a range of addresses, with their shares of what is known there. */
    void divide(Cursor record, long start, long end, ObjDoubleConsumer<Variable> visit) {
        AddressMap map = mapOf(record.rank());
        Variable owner = map.ownerOf(start, end);
        if (owner != null) {
            visit.accept(owner, 1);
            return;
        }
        long[] known = {0};
        map.forEach(start, end, (_, from, to) -> known[0] += to - from);
        if (known[0] > 0) {
            map.forEach(start, end, (variable, from, to) -> visit.accept(variable, (double) (to - from) / known[0]));
        } else {
            visit.accept(standInAt(start), 1);
        }
    }

    Variable at(Cursor record, long address) {
        Variable owner = mapOf(record.rank()).ownerOf(address, address + 1);
        return owner != null ? owner : standInAt(address);
    }

    private Variable standInAt(long address) {
        boolean shared = !trace.isPlainMpi() && address >= TIB && address < 16 * TIB;
        return !shared ? unknown : address < 2 * TIB ? threadprivate : locals;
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

    private int spaceOf(int rank) {
        return trace.isPlainMpi() ? rank : 0;
    }

    private Map<Long, Series> livingFor(Cursor record) {
        return living.computeIfAbsent(spaceOf(record.rank()), _ -> new HashMap<>());
    }

    private void name(int rank, long address, long bytes, String name) {
        if (bytes > 0) {
            Variable variable = naming.declared(name, bytes);
            variable.bytes = Math.max(variable.bytes, bytes);
            mapOf(rank).put(address, address + bytes, variable);
        }
    }

    private void allocate(Cursor record, Variable variable) {
        free(record);
        Series series = new Series(variable, record.rank(), record.second);
        livingFor(record).put(record.first, series);
        mapOf(record.rank()).put(record.first, record.first + record.second, variable);
        variable.bytes = Math.max(variable.bytes, held.merge(variable, record.second, Long::sum));
        Lives all = lives.computeIfAbsent(series, _ -> new Lives());
        all.bornAt = all.count++ == 0 ? record.time : all.bornAt;
        all.totalNs += trace.end() - record.time;
    }

    private void free(Cursor record) {
        Series ended = livingFor(record).remove(record.first);
        if (ended != null) {
            Lives all = requireNonNull(lives.get(ended));
            all.ended++;
            all.totalNs -= trace.end() - record.time;
            held.merge(ended.variable(), -ended.bytes(), Long::sum);
        }
    }
}

package outgrow.profile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import outgrow.explain.Explanation;
import outgrow.profile.trace.Cursor;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Location;
import outgrow.profile.trace.RankTrace;

/** Finds the variable that an allocation was for, from its call stack. */
final class Naming {
    private static final int LARGEST_DESCRIPTOR = 256;

    private record Identity(String name, Location location) {}

    private record Call(int rank, List<Long> stack) {}

    private final Program program;
    private final Lines lines;
    private final Map<Identity, Variable> variables = new HashMap<>();
    private final Map<String, Variable> allocated = new HashMap<>();
    private final Map<Call, Variable> calls = new HashMap<>();

    /** Where one statement allocates several variables: the instructions seen so far on each rank. */
    private final Map<Explanation.Allocation, Map<Integer, List<Long>>> instructions = new HashMap<>();

    Naming(Program program, Lines lines) {
        this.program = program;
        this.lines = lines;
    }

    /** A global or local variable. A pointer or descriptor is one with the memory that is allocated under its name. */
    Variable declared(String name, long bytes) {
        Variable own = variables.computeIfAbsent(
                new Identity(name, Location.UNKNOWN), _ -> new Variable(name, Location.UNKNOWN, true));
        return bytes <= LARGEST_DESCRIPTOR ? allocated.getOrDefault(name, own) : own;
    }

    private Variable named(String name, Location location) {
        return variables.computeIfAbsent(new Identity(name, location), _ -> {
            Variable pointer = variables.get(new Identity(name, Location.UNKNOWN));
            if (pointer == null || pointer.location.isKnown() || pointer.bytes > LARGEST_DESCRIPTOR) {
                return new Variable(name, location, true);
            }
            pointer.location = location;
            return pointer;
        });
    }

    Variable standIn(String description) {
        return variables.computeIfAbsent(
                new Identity(description, Location.UNKNOWN), _ -> new Variable(description, Location.UNKNOWN, false));
    }

    Variable allocatedBy(Cursor cursor) {
        List<Long> stack = LongStream.of(cursor.framesOr(cursor.site)).boxed().toList();
        Variable variable =
                calls.computeIfAbsent(new Call(cursor.rank(), stack), _ -> follow(cursor.thread.rank(), stack));
        allocated.putIfAbsent(variable.name, variable);
        return variable;
    }

    /** Goes outwards for as long as the memory is handed on. */
    private Variable follow(RankTrace rank, List<Long> stack) {
        Optional<Variable> best = Optional.empty();
        for (long instruction : stack) {
            for (Lines.Frame frame : lines.framesAt(rank, instruction)) {
                Optional<Explanation.Allocation> call = program.allocationAt(frame);
                if (call.isEmpty()) {
                    return best.orElseGet(() -> named("memory from " + frame.location(), frame.location()));
                }
                best = Optional.of(named(nameAt(call.get(), rank, instruction), frame.location()));
                if (!call.get().returned()) {
                    return best.get();
                }
            }
        }
        return best.orElseGet(() -> standIn("(memory from a library)"));
    }

    private String nameAt(Explanation.Allocation call, RankTrace rank, long instruction) {
        List<Long> seen = instructions
                .computeIfAbsent(call, _ -> new HashMap<>())
                .computeIfAbsent(rank.number(), _ -> new ArrayList<>());
        if (!seen.contains(instruction)) {
            seen.add(instruction);
        }
        return call.names().get(seen.indexOf(instruction) % call.names().size());
    }
}

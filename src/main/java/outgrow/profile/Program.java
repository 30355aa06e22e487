package outgrow.profile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import outgrow.explain.Explanation;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Location;

/** What the compiler knows of the program that ran, by source line. */
final class Program {
    private final Map<String, List<Explanation.Loop>> loops = new HashMap<>();
    private final Map<String, List<Explanation.Allocation>> allocations = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();

    Program(List<Explanation> parts) {
        for (Explanation part : parts) {
            part.loops()
                    .forEach(loop -> loops.computeIfAbsent(loop.file(), _ -> new ArrayList<>())
                            .add(loop));
            part.allocations()
                    .forEach(call -> allocations
                            .computeIfAbsent(call.file() + ":" + call.line(), _ -> new ArrayList<>())
                            .add(call));
            warnings.addAll(part.warnings());
        }
    }

    List<Explanation.Loop> loopsIn(String file) {
        return loops.getOrDefault(file, List.of());
    }

    /** The smallest. */
    Optional<Explanation.Loop> loopAround(Location location) {
        return loopsIn(location.file()).stream()
                .filter(loop -> loop.line() <= location.line() && location.line() <= loop.lastLine())
                .min(Comparator.comparingInt(loop -> loop.lastLine() - loop.line()));
    }

    /** The one with the nearest column. */
    Optional<Explanation.Allocation> allocationAt(Lines.Frame frame) {
        return allocations
                .getOrDefault(frame.location().file() + ":" + frame.location().line(), List.of())
                .stream()
                .filter(call -> !call.names().isEmpty())
                .min(Comparator.comparingInt(call -> Math.abs(call.column() - frame.column())));
    }

    /** How the loop around a line goes through a variable. The loop may know it by another name, and then any of its arrays counts. */
    boolean hasPattern(Location location, Variable variable, String pattern) {
        List<Explanation.Array> arrays =
                loopAround(location).map(Explanation.Loop::arrays).orElse(List.of());
        List<Explanation.Array> namesakes = arrays.stream()
                .filter(array -> array.name().equalsIgnoreCase(variable.name))
                .toList();
        return (namesakes.isEmpty() ? arrays : namesakes)
                .stream().anyMatch(array -> array.pattern().equals(pattern));
    }

    List<String> warnings() {
        return warnings;
    }
}

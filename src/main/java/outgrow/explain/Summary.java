package outgrow.explain;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import outgrow.diagnostics.Place;
import outgrow.explain.Explanation.Allocation;
import outgrow.explain.Explanation.Loop;
import outgrow.explain.Explanation.Remark;
import outgrow.explain.Findings.Occasion;

/** Joins the findings of a program's files. Code in a header or a template is found many times, and listed once. */
final class Summary {
    private Summary() {}

    static Explanation of(List<Findings> files, List<String> sources, List<String> warnings) {
        CallGraph calls = new CallGraph();
        files.forEach(file -> calls.add(file.calls()));
        Set<String> parallel = calls.inRegions();
        Set<String> outsideLoops = calls.outsideLoops();
        Set<String> nested = calls.inNestedRegions();
        Set<String> forking = calls.leadingToRegions();

        List<Remark> remarks = inOrder(
                files.stream()
                        .flatMap(file -> file.occasions().stream())
                        .filter(occasion -> occasion.wording().always() || parallel.contains(occasion.key()))
                        .filter(occasion -> !(nested.contains(occasion.key())
                                && occasion.wording().topic().equals("reduction")))
                        .map(Summary::remarkOn)
                        .sorted(Comparator.comparing(remark -> !remark.slow())),
                remark -> new Place(remark.file(), remark.line(), 0),
                Remark::topic);
        Stream<Loop> serial = files.stream()
                .flatMap(file -> file.serialLoops().entrySet().stream()
                        .filter(function -> !parallel.contains(function.getKey()))
                        .flatMap(function -> function.getValue().stream()
                                .flatMap(loop -> loop.outermost(
                                        forking, file.distributed(), outsideLoops.contains(function.getKey())))));
        Stream<Loop> worksharing = files.stream()
                .flatMap(file -> file.parallelLoops().entrySet().stream())
                .flatMap(function -> function.getValue().stream()
                        .map(loop -> nested.contains(function.getKey()) ? ParallelLoop.nested(loop) : loop));
        List<Loop> loops = inOrder(
                Stream.concat(worksharing, serial).map(loop -> withRemarks(loop, remarks)),
                loop -> new Place(loop.file(), loop.line(), loop.column()),
                loop -> List.of(loop.lastLine(), loop.arrays()));
        List<Allocation> allocations = inOrder(
                files.stream().flatMap(file -> file.allocations().stream()),
                allocation -> new Place(allocation.file(), allocation.line(), allocation.column()),
                _ -> "");
        return new Explanation(Explanation.VERSION, loops, allocations, warnings, remarks, sources);
    }

    private static Remark remarkOn(Occasion occasion) {
        Remarks.Wording wording = occasion.wording();
        boolean slow = wording.slow()
                .filter(_ -> occasion.repetition().compareTo(wording.slowFrom()) >= 0)
                .isPresent();
        Place place = occasion.place();
        return new Remark(
                place.file(),
                place.line(),
                place.column(),
                occasion.function(),
                wording.topic(),
                slow,
                slow ? wording.slow().orElseThrow() : wording.plain(),
                wording.mpi());
    }

    private static Loop withRemarks(Loop loop, List<Remark> remarks) {
        Stream<String> within = remarks.stream()
                .filter(remark -> remark.slow() && remark.file().equals(loop.file()))
                .filter(remark -> remark.line() >= loop.line() && remark.line() <= loop.lastLine())
                .map(Remark::text);
        return new Loop(
                loop.file(),
                loop.line(),
                loop.lastLine(),
                loop.function(),
                loop.parallel(),
                loop.division(),
                loop.arrays(),
                Stream.concat(within, loop.slow().stream()).distinct().toList(),
                loop.column(),
                loop.split(),
                loop.notes(),
                loop.mpi(),
                loop.once());
    }

    /** Keeps the first of those that have the same place and the same {@code identity}. */
    private static <T> List<T> inOrder(Stream<T> items, Function<T, Place> place, Function<T, Object> identity) {
        Set<List<Object>> seen = new HashSet<>();
        return items.toList().stream()
                .filter(item -> seen.add(List.of(place.apply(item), identity.apply(item))))
                .sorted(Comparator.comparing(
                        place,
                        Comparator.comparing(Place::file)
                                .thenComparingInt(Place::line)
                                .thenComparingInt(Place::column)))
                .toList();
    }
}

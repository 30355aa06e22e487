package outgrow.explain;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import outgrow.diagnostics.Place;

/** One statement about a line, as both forms of text show it. */
record Annotation(Place place, Kind kind, String text) {
    enum Kind {
        PLAIN,
        ARRAY,
        SLOW,
        SLOW_ONCE,
        MPI
    }

    /** By file and line. */
    static List<Annotation> of(Explanation explanation) {
        List<Annotation> all = new ArrayList<>();
        Set<String> ownLine =
                explanation.remarks().stream().map(Explanation.Remark::text).collect(Collectors.toSet());
        for (Explanation.Loop loop : explanation.loops()) {
            Place place = new Place(loop.file(), loop.line(), loop.column());
            all.add(new Annotation(place, Kind.PLAIN, loop.division()));
            loop.arrays().forEach(array -> all.add(new Annotation(place, Kind.ARRAY, wordsFor(array))));
            loop.notes().forEach(note -> all.add(new Annotation(place, Kind.PLAIN, note)));
            loop.slow().stream()
                    .filter(text -> !ownLine.contains(text))
                    .forEach(text -> all.add(new Annotation(place, loop.once() ? Kind.SLOW_ONCE : Kind.SLOW, text)));
            loop.mpi().forEach(call -> all.add(new Annotation(place, Kind.MPI, call)));
        }
        for (Explanation.Remark remark : explanation.remarks()) {
            Place place = new Place(remark.file(), remark.line(), remark.column());
            all.add(new Annotation(place, remark.slow() ? Kind.SLOW : Kind.PLAIN, remark.text()));
            remark.mpi().forEach(call -> all.add(new Annotation(place, Kind.MPI, call)));
        }
        all.sort(Comparator.comparing((Annotation each) -> each.place().file())
                .thenComparingInt(each -> each.place().line()));
        return all;
    }

    /** Relative to the working directory, if the file lies under it. */
    static String shortened(String file) {
        Path here = Path.of("").toAbsolutePath();
        return Path.of(file).startsWith(here) ? here.relativize(Path.of(file)).toString() : file;
    }

    private static String wordsFor(Explanation.Array array) {
        String use = array.read() && array.written() ? "read and written" : array.read() ? "read" : "written";
        return "`" + array.name() + "`: " + array.footprint()
                + (array.footprint().startsWith("reads ") ? "" : " (" + use + ")");
    }
}

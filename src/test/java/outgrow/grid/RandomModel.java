package outgrow.grid;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.grid.source.Host;

/** A seeded model on integer fields: its configuration, its source in either language, and an interpreter of its own. */
final class RandomModel {
    private static final List<String> DIMENSIONS = List.of("z", "y", "x");
    private static final int FIELDS = 5;
    private static final int HALO = 2;
    private static final int MODULUS = 1009;
    private static final int STEPS = 2;

    /** The last field has two components. */
    private record Use(int field, int component, List<Integer> offsets) {}

    /** {@code margins} are the points that it leaves out at both ends of each dimension. */
    private record Stencil(Use target, List<Use> sources, List<Integer> margins) {}

    private final Random random;
    private final List<String> dimensions;
    private final List<Boolean> periodic;
    private final List<List<Stencil>> procedures = new ArrayList<>();

    RandomModel(long seed) {
        random = new Random(seed * 7919);
        dimensions = DIMENSIONS.subList(random.nextInt(5) == 0 ? 2 : random.nextInt(2), 3);
        periodic = dimensions.stream().map(_ -> random.nextBoolean()).toList();
        for (int i = 0; i < 3; i++) {
            procedures.add(
                    Stream.generate(this::stencil).limit(1 + random.nextInt(3)).toList());
        }
    }

    private Stencil stencil() {
        boolean pointwise = random.nextInt(4) == 0;
        Use target = use(true);
        List<Use> sources = Stream.generate(() -> use(pointwise))
                .map(use -> use.field == target.field && use.component == target.component ? target : use)
                .limit(1 + random.nextInt(3))
                .toList();
        boolean whole = random.nextBoolean();
        return new Stencil(
                target,
                sources,
                Stream.generate(() -> whole ? 0 : random.nextInt(2))
                        .limit(2L * dimensions.size())
                        .toList());
    }

    private Use use(boolean atPoint) {
        int field = random.nextInt(FIELDS);
        return new Use(
                field,
                field == FIELDS - 1 ? random.nextInt(2) : 0,
                dimensions.stream()
                        .map(_ -> atPoint || random.nextBoolean() ? 0 : random.nextInt(-HALO, HALO + 1))
                        .toList());
    }

    String configuration(String target) {
        StringBuilder text = new StringBuilder(
                "version = 1\ntarget = \"%s\"\ntimers = %b\n[dimensions]\n".formatted(target, random.nextInt(4) == 0));
        for (String name : dimensions) {
            text.append("%s = { size = \"n%s\", %s }\n"
                    .formatted(
                            name, name, periodic.get(dimensions.indexOf(name)) ? "periodic = true" : "halo = " + HALO));
        }
        text.append("[locations]\nCELL = { dimensions = %s }\n[operators.CELL]\n".formatted(quoted(dimensions)));
        dimensions.forEach(
                name -> text.append("up_%s = { %s = 1 }\ndown_%s = { %s = -1 }\n".formatted(name, name, name, name)));
        return text
                + "[layout]\norder = %s\npadding = %s\ncomponents = \"%s\"\ntogether = %s\n[loops]\norder = %s\nblock = %s\nsimd = %b\nfuse = \"%s\"\n"
                        .formatted(
                                order(),
                                sizes(),
                                random.nextBoolean() ? "inner" : "outer",
                                random.nextBoolean() ? "[]" : "[[\"f2\", \"f0\", \"f3\"]]",
                                order(),
                                sizes(),
                                random.nextBoolean(),
                                random.nextInt(6) == 0 ? "none" : "all");
    }

    private String order() {
        List<String> order = new ArrayList<>(dimensions);
        Collections.shuffle(order, random);
        return quoted(order);
    }

    private String sizes() {
        return dimensions.stream()
                .filter(_ -> random.nextInt(3) == 0)
                .map(name -> name + " = " + random.nextInt(1, 6))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private static String quoted(List<String> names) {
        return names.stream().collect(Collectors.joining("\", \"", "[\"", "\"]"));
    }

    /** It takes the sizes of z, y and x as arguments, and prints a checksum. */
    String source(Host host) {
        boolean c = host == Host.C;
        StringBuilder kernels = new StringBuilder();
        for (int i = 0; i < procedures.size(); i++) {
            kernels.append((c ? "static void p%d(void) {\n" : "subroutine p%d\n").formatted(i));
            procedures.get(i).forEach(stencil -> kernels.append(loop(stencil, host)));
            kernels.append(c ? "}\n" : "end subroutine\n");
        }
        String place = dimensions.stream()
                .map(name -> (7 + 4 * dimensions.indexOf(name)) + " * (" + host.memberOf("c", name) + " - "
                        + host.origin() + ")")
                .collect(Collectors.joining(" + "));
        String fill = allComponents()
                .map(use -> "%s = %d + %s%s\n".formatted(text(use, host), numberOf(use), place, c ? ";" : ""))
                .collect(Collectors.joining());
        String sum = allComponents()
                .map(use -> " + %s * (%d + %s)".formatted(text(use, host), numberOf(use), place))
                .collect(Collectors.joining());
        return (c ? """
                #include <stdio.h>
                #include <stdlib.h>
                static int nz, ny, nx;
                int CELL f0, f1, f2, f3, f4[2];
                %s
                int main(int count, char **words) {
                    nz = atoi(words[count - 3]), ny = atoi(words[count - 2]), nx = atoi(words[count - 1]);
                    ALLOC f0, f1, f2, f3, f4;
                    foreach c in grid { %s }
                    for (int step = 0; step < %d; step++) { p0(); p1(); p2(); }
                    long total = 0;
                    foreach c in grid { total = total %s; }
                    printf("%%ld\\n", total);
                    DEALLOC f0, f1, f2, f3, f4;
                }
                """ : """
                module model
                integer :: nz, ny, nx
                integer, CELL :: f0, f1, f2, f3, f4(2)
                contains
                %s
                end module
                program main
                use model
                character(9) :: words(3)
                integer :: step
                integer(8) :: total = 0
                do step = 1, 3; call get_command_argument(step, words(step)); end do
                read(words, *) nz, ny, nx
                ALLOC f0, f1, f2, f3, f4
                foreach c in grid
                %s
                end foreach
                do step = 1, %d; call p0; call p1; call p2; end do
                foreach c in grid
                total = total %s
                end foreach
                print '(i0)', total
                DEALLOC f0, f1, f2, f3, f4
                end
                """).formatted(kernels, fill, STEPS, sum);
    }

    private String loop(Stencil stencil, Host host) {
        StringBuilder head = new StringBuilder("foreach c in grid");
        for (int d = 0; d < dimensions.size(); d++) {
            int first = stencil.margins.get(2 * d);
            int last = stencil.margins.get(2 * d + 1);
            if (first + last > 0) {
                head.append(" | %s{%d..n%s - %d}"
                        .formatted(
                                dimensions.get(d), host.origin() + first, dimensions.get(d), last + 1 - host.origin()));
            }
        }
        String sum = IntStream.range(0, stencil.sources.size())
                .mapToObj(i -> (i + 2) + " * " + text(stencil.sources.get(i), host))
                .collect(Collectors.joining(" + ", "1 + ", ""));
        return (host == Host.C ? "%s { %s = (%s) %% %d; }\n" : "%s\n%s = mod(%s, %d)\nend foreach\n")
                .formatted(head, text(stencil.target, host), sum, MODULUS);
    }

    private String text(Use use, Host host) {
        String point = "c";
        for (int d = 0; d < dimensions.size(); d++) {
            for (int step = 0; step < Math.abs(use.offsets.get(d)); step++) {
                point = host.memberOf(point, (use.offsets.get(d) > 0 ? "up_" : "down_") + dimensions.get(d) + "()");
            }
        }
        return "f" + use.field
                + host.subscripts(
                        use.field == FIELDS - 1
                                ? List.of(point, Integer.toString(use.component + host.origin()))
                                : List.of(point));
    }

    private Stream<Use> allComponents() {
        return IntStream.rangeClosed(0, FIELDS)
                .mapToObj(i -> new Use(Math.min(i, FIELDS - 1), i / FIELDS, Collections.nCopies(dimensions.size(), 0)));
    }

    private static int numberOf(Use use) {
        return use.field + use.component;
    }

    /** What the program must print for these sizes of z, y and x. */
    long checksum(List<Integer> allSizes) {
        List<Integer> sizes = allSizes.subList(3 - dimensions.size(), 3);
        List<Integer> noMargins = Collections.nCopies(2 * sizes.size(), 0);
        Map<List<Integer>, Integer> values = new HashMap<>();
        for (List<Integer> point : points(sizes, noMargins)) {
            allComponents().forEach(use -> values.put(element(use, point, sizes), weight(use, point)));
        }
        for (Stencil stencil : Collections.nCopies(STEPS, procedures).stream()
                .flatMap(List::stream)
                .flatMap(List::stream)
                .toList()) {
            for (List<Integer> point : points(sizes, stencil.margins)) {
                int sum = 1
                        + IntStream.range(0, stencil.sources.size())
                                .map(i ->
                                        (i + 2) * values.getOrDefault(element(stencil.sources.get(i), point, sizes), 0))
                                .sum();
                values.put(element(stencil.target, point, sizes), sum % MODULUS);
            }
        }
        return points(sizes, noMargins).stream()
                .flatMapToLong(point -> allComponents()
                        .mapToLong(use -> (long) values.get(element(use, point, sizes)) * weight(use, point)))
                .sum();
    }

    private static int weight(Use use, List<Integer> point) {
        return numberOf(use)
                + IntStream.range(0, point.size())
                        .map(d -> (7 + 4 * d) * point.get(d))
                        .sum();
    }

    private List<Integer> element(Use use, List<Integer> point, List<Integer> sizes) {
        List<Integer> key = new ArrayList<>(List.of(numberOf(use)));
        for (int d = 0; d < point.size(); d++) {
            int moved = point.get(d) + use.offsets.get(d);
            key.add(periodic.get(d) ? Math.floorMod(moved, sizes.get(d)) : moved);
        }
        return key;
    }

    private static List<List<Integer>> points(List<Integer> sizes, List<Integer> margins) {
        return sizes.isEmpty()
                ? List.of(List.of())
                : IntStream.range(margins.get(0), sizes.getFirst() - margins.get(1))
                        .boxed()
                        .flatMap(first ->
                                points(sizes.subList(1, sizes.size()), margins.subList(2, margins.size())).stream()
                                        .map(rest -> Stream.concat(Stream.of(first), rest.stream())
                                                .toList()))
                        .toList();
    }
}

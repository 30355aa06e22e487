package outgrow.generator;

import java.util.List;
import java.util.function.Supplier;

/** Makes loop nests over a program's grids, with {@code i} for the row and {@code j} for the column. */
record Nests(Dice dice, Data data) {
    private static final String SHORTER_SIDE = "(n < m ? n : m)";

    /** Locks are slow between ranks, so a loop takes one about this often. */
    private static final int TURNS = 6;

    /** Writes one grid, and uses no other variable than the grids and {@code salt}. */
    Nest sweep() {
        Grid to = dice.among(data.grids());
        Grid from = dice.among(data.otherThan(to));
        Grid index = dice.among(data.otherThan(to));
        Effects effects = Effects.NONE.writing(to.name()).reading(from.name()).reading("salt");
        return dice.among(List.<Supplier<Nest>>of(
                        () -> pointwise(to, from, effects),
                        () -> stencil(to, from, effects),
                        () -> stencil(to, from, effects),
                        () -> over(0, SHORTER_SIDE, SHORTER_SIDE, update(to, from.at("j", "i")), effects),
                        () -> over(0, "n", "m", update(to, from.at("n - 1 - i", "m - 1 - j")), effects),
                        () -> over(0, "n", "m", update(to, from.at("(i + 1) % n", "(j + m - 1) % m")), effects),
                        () -> gather(to, from, index, effects.reading(index.name())),
                        () -> triangle(to, from, effects),
                        () -> runningSumsOfRows(to, from, effects),
                        () -> throughScratchRow(to, from, effects)))
                .get();
    }

    /** Folds a grid into {@code total} or {@code bins}, in a way that does not depend on the order. */
    Nest tally() {
        Grid from = dice.among(data.grids());
        return dice.oneIn(2) ? reduction(from) : exclusion(from);
    }

    /** Each iteration needs an earlier one, so this must stay serial. */
    String recurrence() {
        Grid grid = dice.among(data.grids());
        return dice.among(
                loop("i", 1, "n", loop("j", 0, "m", update(grid, grid.at("i - 1", "j")))),
                loop("i", 0, "n - 1", loop("j", 0, "m", update(grid, grid.at("i + 1", "j")))),
                loop("i", 0, "n", loop("j", 0, "m", update(grid, grid.at("n - 1 - i", "j")))),
                loop("i", 0, "n", loop("j", 0, "m", update(grid, grid.at("n / 2", "m / 2")))),
                loop("i", 0, "n", loop("j", 0, "m", update(grid, "salt++"))));
    }

    /** Gives every element its first value. */
    Nest fill(Grid grid) {
        String body = "%s = %s * i + %s * j + (i ^ j);\n".formatted(grid.at("i", "j"), dice.factor(), dice.factor());
        return whole(body, Effects.NONE.writing(grid.name()));
    }

    /** Visits every element once, and row {@code i} in iteration {@code i}. */
    static String rowByRow(String body) {
        return "for (int i = 0; i < n; i++) {\nfor (int j = 0; j < m; j++) {\n" + body + "}\n}\n";
    }

    /** The old value stays in the new one, so that an error lasts until the checksum. */
    String update(Grid to, String value) {
        return "%1$s = %2$s * %1$s + %3$s;\n".formatted(to.at("i", "j"), dice.factor(), value);
    }

    private Nest pointwise(Grid to, Grid from, Effects effects) {
        String element = from.at("i", "j");
        String body = dice.among(
                update(to, element + " + salt"),
                "if (%s %% 3 == 0) %s".formatted(element, update(to, "salt")),
                "%s = %s + salt;\n".formatted(to.at("i", "j"), element));
        return over(0, "n", "m", body, effects);
    }

    private Nest stencil(Grid to, Grid from, Effects effects) {
        int radius = Math.min(data.rows(), data.columns()) > 6 ? dice.between(1, 3) : 1;
        StringBuilder sum = new StringBuilder("salt");
        for (int points = dice.between(2, 4); points > 0; points--) {
            sum.append(" + %s * %s".formatted(dice.factor(), from.at(near("i", radius), near("j", radius))));
        }
        return over(radius, "n - " + radius, "m - " + radius, update(to, sum.toString()), effects);
    }

    private String near(String counter, int radius) {
        int offset = dice.between(-radius, radius);
        return offset == 0 ? counter : counter + (offset < 0 ? " - " : " + ") + Math.abs(offset);
    }

    /** A row's elements all come from one other row, which keeps the number of page faults down. */
    private Nest gather(Grid to, Grid from, Grid index, Effects effects) {
        String element = from.at(index.at("i", "0") + " % n", index.at("i", "j") + " % m");
        return over(0, "n", "m", update(to, element), effects);
    }

    private Nest triangle(Grid to, Grid from, Effects effects) {
        return new Nest(loop("i", 0, SHORTER_SIDE, loop("j", 0, "i + 1", update(to, from.at("i", "j")))), "", effects);
    }

    private Nest runningSumsOfRows(Grid to, Grid from, Effects effects) {
        String body = update(to, to.at("i", "j - 1") + " + " + from.at("i", "j"));
        return new Nest(loop("i", 0, "n", loop("j", 1, "m", body)), "", effects);
    }

    private Nest throughScratchRow(Grid to, Grid from, Effects effects) {
        boolean onHeap = !dice.oneIn(3);
        String body = (onHeap ? "uint32_t *row = malloc(m * sizeof *row);\n" : "uint32_t row[m];\n")
                + "for (int j = 0; j < m; j++) row[j] = %s;\n".formatted(from.at("i", "j"))
                + loop("j", 0, "m", update(to, "row[m - 1 - j]"))
                + (onHeap ? "free(row);\n" : "");
        return new Nest(loop("i", 0, "n", body), "", effects);
    }

    private Nest reduction(Grid from) {
        record Fold(String operator, String variable, String statement) {}
        Fold fold = dice.among(List.of(
                new Fold("+", "total", "total += X;"),
                new Fold("^", "total", "total ^= X + 7u * i;"),
                new Fold("*", "total", "total *= X | 1u;"),
                new Fold("max", "peak", "if (X > peak) peak = X;"),
                new Fold("+", "bins", "bins[X % BINS] += 1u + i;")));
        Nest nest = over(
                0,
                "n",
                "m",
                fold.statement().replace("X", from.at("i", "j")) + "\n",
                Effects.NONE.reading(from.name()).writing(fold.variable()));
        String clause = " reduction(%s : %s)".formatted(fold.operator(), fold.variable());
        return new Nest(nest.code(), nest.clauses() + clause, nest.effects());
    }

    /** Under a lock, threads also add to one row of a grid, so the lock must carry its pages along. */
    private Nest exclusion(Grid from) {
        Grid to = dice.among(data.otherThan(from));
        String element = from.at("i", "m / 2");
        String guarded = "total += %s;\n".formatted(element)
                + loop("j", 0, "m", "%s += 1u * %s;\n".formatted(to.at("n / 2", "j"), from.at("i", "j")));
        String body = dice.among(
                "#pragma omp critical\n{\n" + guarded + "}\n",
                "#pragma omp critical(name%s)\n{\n%s}\n".formatted(data.suffix(), guarded),
                "omp_set_lock(&lock);\n" + guarded + "omp_unset_lock(&lock);\n",
                "#pragma omp atomic\nbins[%s %% BINS] += 1u + i;\n".formatted(element),
                "#pragma omp atomic\n%s ^= %s;\n".formatted(to.at("0", "i % m"), element));
        return new Nest(
                "for (int i = 0; i < n; i += %d) {\n%s}\n".formatted(Math.ceilDiv(data.rows(), TURNS), body),
                "",
                Effects.NONE
                        .reading(from.name())
                        .writing(to.name())
                        .writing("total")
                        .writing("bins"));
    }

    private Nest whole(String body, Effects effects) {
        return new Nest(rowByRow(body), dice.oneIn(4) ? " collapse(2)" : "", effects);
    }

    /** For a body whose every run is independent: the loops may be swapped or collapsed. */
    private Nest over(int first, String rowEnd, String columnEnd, String body, Effects effects) {
        String code = dice.oneIn(6)
                ? loop("j", first, columnEnd, loop("i", first, rowEnd, body))
                : loop("i", first, rowEnd, loop("j", first, columnEnd, body));
        return new Nest(code, dice.oneIn(4) ? " collapse(2)" : "", effects);
    }

    /** Runs over some or all of the values from {@code first} up to but without {@code end}. */
    private String loop(String counter, int first, String end, String body) {
        String upwards = dice.among("int", "int", "long", "unsigned", "size_t") + " K = FIRST; K < END; ";
        String header = dice.among(
                upwards + "K++",
                upwards + "K++",
                upwards + "K++",
                upwards + "K += " + dice.between(1, 3),
                "int K = FIRST; K <= END - 1; ++K",
                dice.among("int", "long") + " K = END - 1; K >= FIRST; K--");
        return "for (%s) {\n%s}\n"
                .formatted(
                        header.replace("K", counter)
                                .replace("FIRST", Integer.toString(first))
                                .replace("END", end),
                        body);
    }
}

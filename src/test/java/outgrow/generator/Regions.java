package outgrow.generator;

import java.util.List;
import java.util.function.Supplier;

/** Makes a program's parallel regions. It puts a barrier between two steps only if they would race without one. */
final class Regions {
    /** What all threads of a team run. If it {@code waits}, it ends with a barrier. */
    private record Step(String code, Effects effects, boolean waits) {}

    private final Dice dice;
    private final Data data;
    private final Nests nests;
    private final StringBuilder functions = new StringBuilder();
    private int functionCount;

    /** Threadprivate values last from one region to the next only if no team differs in size. */
    private final boolean teamsVary;

    Regions(Dice dice, Data data) {
        this.dice = dice;
        this.data = data;
        this.nests = new Nests(dice, data);
        this.teamsVary = dice.oneIn(4);
    }

    /** What the regions made so far need at file scope. */
    String fileScope() {
        return "static uint32_t %1$s = 5;\n#pragma omp threadprivate(%1$s)\n".formatted(threadprivate()) + functions;
    }

    String parallelLoop(Nest nest) {
        return nest.under("parallel for" + team() + schedule());
    }

    String region() {
        StringBuilder body = new StringBuilder();
        Effects sinceBarrier = Effects.NONE;
        for (int steps = dice.between(2, 4); steps > 0; steps--) {
            Step step = step();
            if (step.effects().conflictWith(sinceBarrier)) {
                body.append("#pragma omp barrier\n");
                sinceBarrier = Effects.NONE;
            }
            body.append(step.code());
            sinceBarrier = step.waits() ? Effects.NONE : sinceBarrier.and(step.effects());
        }
        String code = body.toString();
        if (dice.oneIn(4)) {
            String barrier = sinceBarrier.equals(Effects.NONE) ? "" : "#pragma omp barrier\n";
            code = "for (int round = 0; round < %d; round++) {\n%s%s}\n"
                    .formatted(dice.among(List.of(2, 3, 12)), code, barrier);
        }
        String copyin = teamsVary || dice.oneIn(3) ? " copyin(" + threadprivate() + ")" : "";
        return "#pragma omp parallel%s%s\n{\n%s}\n".formatted(team(), copyin, code);
    }

    /** Moves code to a function of its own, and returns the call. */
    String called(String code) {
        String name = "part" + ++functionCount + data.suffix();
        functions.append("static void %s(%s, uint32_t salt) {\n%s}\n".formatted(name, data.parameters(), code));
        return "%s(%s, salt);\n".formatted(name, data.arguments());
    }

    private Step step() {
        return dice.among(List.<Supplier<Step>>of(
                        () -> loop(nests.sweep()),
                        () -> loop(nests.sweep()),
                        () -> loop(nests.tally()),
                        () -> loop(nests.tally()),
                        this::orphanedLoop,
                        this::loopsWithOneSchedule,
                        this::oneThread,
                        this::sections,
                        this::threadprivateSum,
                        this::rowsByThreadNumber))
                .get();
    }

    private Step loop(Nest nest) {
        boolean waits = dice.oneIn(2);
        return new Step(nest.under("for" + schedule() + (waits ? "" : " nowait")), nest.effects(), waits);
    }

    private Step orphanedLoop() {
        Step loop = loop(nests.sweep());
        return new Step(called(loop.code()), loop.effects(), loop.waits());
    }

    /** Static loops of one length give a thread the same iterations, so these need no barrier between them. */
    private Step loopsWithOneSchedule() {
        Grid first = dice.among(data.grids());
        Grid second = dice.among(data.otherThan(first));
        String directive = "#pragma omp for schedule(static%s) nowait\n".formatted(dice.oneIn(2) ? "" : chunk());
        return new Step(
                directive
                        + Nests.rowByRow(nests.update(first, second.at("i", "j")))
                        + directive
                        + Nests.rowByRow(nests.update(second, first.at("i", "m - 1 - j"))),
                Effects.NONE.writing(first.name()).writing(second.name()),
                false);
    }

    private Step oneThread() {
        String directive = dice.among("single", "single nowait", "master", "masked filter(1)");
        Nest nest = nests.sweep();
        return new Step(
                "#pragma omp %s\n{\nsalt = 3u * salt + total;\n%s}\n".formatted(directive, nest.code()),
                nest.effects().writing("salt").reading("total"),
                directive.equals("single"));
    }

    private Step sections() {
        StringBuilder code = new StringBuilder("#pragma omp sections\n{\n");
        Effects effects = Effects.NONE;
        for (Grid grid : data.grids().subList(0, 2)) {
            code.append("#pragma omp section\n").append(Nests.rowByRow(nests.update(grid, "j")));
            effects = effects.writing(grid.name());
        }
        return new Step(code + "}\n", effects, true);
    }

    /** With a chunk size, OpenMP says which thread gets which row. */
    private Step threadprivateSum() {
        Grid from = dice.among(data.grids());
        String code = "#pragma omp for schedule(static%s) nowait\n".formatted(chunk())
                + Nests.rowByRow("%s += %s;\n".formatted(threadprivate(), from.at("i", "j")))
                + "#pragma omp atomic\nbins[omp_get_thread_num() %% BINS] += %s;\n".formatted(threadprivate());
        return new Step(code, Effects.NONE.reading(from.name()).writing("bins"), false);
    }

    /** Work that is divided without a directive has no footprint, so page faults must do it all. */
    private Step rowsByThreadNumber() {
        Grid to = dice.among(data.grids());
        String code = """
            for (int i = omp_get_thread_num(); i < n; i += omp_get_num_threads()) {
            for (int j = 0; j < m; j++) %s}
            """.formatted(nests.update(to, "omp_get_thread_num()"));
        return new Step(code, Effects.NONE.writing(to.name()), false);
    }

    private String threadprivate() {
        return "own" + data.suffix();
    }

    private String team() {
        return teamsVary ? dice.among("", " num_threads(%d)".formatted(dice.between(1, 6)), " if (salt % 2)") : "";
    }

    private String schedule() {
        return dice.among(
                "",
                "",
                " schedule(static)",
                " schedule(static%s)".formatted(chunk()),
                " schedule(%s%s)".formatted(dice.among("dynamic", "guided"), dice.oneIn(3) ? "" : chunk()),
                " schedule(%s)".formatted(dice.among("auto", "runtime")));
    }

    private String chunk() {
        return ", " + (dice.oneIn(2) ? dice.between(1, 8) : dice.between(9, 100));
    }
}

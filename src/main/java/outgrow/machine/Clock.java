package outgrow.machine;

import java.util.OptionalLong;

/** The speed at which a busy core really runs. */
final class Clock {
    /** As in linux/perf_event.h. */
    record Event(long type, long number) {
        static final Event CYCLES = new Event(0, 0);
    }

    private static final int ADDITIONS_IN_A_ROUND = 64;

    private Clock() {}

    /** In GHz. */
    static Figure measure(Bench bench) {
        Library.Routine add = bench.kernels.routine("add_in_turn");
        Figure round = bench.effort.thorough().time(rounds -> bench.onCores(1, _ -> add.call(rounds)));
        long rounds = 1_000_000;
        OptionalLong cycles = count(bench, Event.CYCLES, () -> add.call(rounds));
        bench.methods.add(
                cycles.isPresent()
                        ? "The clock comes from the processor's cycle counter."
                        : "The kernel grants no hardware counters here. A chain of additions, one in each cycle, stands in for the cycle counter.");
        return round.billionsOf(cycles.isPresent() ? (double) cycles.getAsLong() / rounds : ADDITIONS_IN_A_ROUND);
    }

    /** Empty if the kernel does not grant the counter, or it stands still. */
    static OptionalLong count(Bench bench, Event event, Runnable work) {
        long[] count = {0};
        bench.onCores(1, _ -> {
            long counter = bench.kernels.call("counter_open", event.type(), event.number());
            if (counter >= 0) {
                work.run();
                count[0] = bench.kernels.call("counter_close", counter);
            }
        });
        return count[0] > 0 ? OptionalLong.of(count[0]) : OptionalLong.empty();
    }
}

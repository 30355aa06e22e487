package outgrow.profile;

import java.util.Optional;
import outgrow.profile.trace.Location;

/** Time that the run would gain, in ns, and the line and variable that stand for it. */
record Loss(Cause cause, double ns, Location location, Optional<String> variable, String text) {
    enum Cause {
        IMBALANCE(
                "imbalance",
                "Give the threads equal work: schedule(static, N) with chunks of many pages spreads costly iterations, and so does dividing the loop by cost. A dynamic schedule balances only within a rank."),
        UNEVEN_RANKS("imbalance", "Divide the work among the ranks by its cost."),
        SHIFTING_IMBALANCE(
                "shifting imbalance",
                "Join neighbouring loops with nowait, so that their delays cancel, and bind the ranks to cores that nothing else uses."),
        SERIAL(
                "serial code",
                "Make it a parallel loop, with the schedule of the others that use its data, or run it less often. `outgrow explain` says why it was not split."),
        BLOCKING(
                "serial waiting",
                "Read and write large data through netCDF, which all ranks then share, or keep it on a faster disk."),
        LOCK(
                "critical section",
                "Let each thread collect its own result and combine them once, with a reduction if one fits."),
        FALSE_SHARING(
                "false sharing",
                "Give each thread one large block, with schedule(static), or let it work on a private copy and store that once."),
        COLUMNS(
                "column-wise pass",
                "Divide the slowest-varying index here too, by swapping the loops, so that each rank stays with its own rows."),
        INDIRECT(
                "indirect access",
                "Number the elements so that neighbours lie close together, as a space-filling curve or a graph partitioner does."),
        REMOTE_DATA("remote data", "Divide all loops that use it in the same way, with the same bounds and schedule."),
        HALO("halo exchange", "Give each rank a larger part, or use fewer ranks with more threads each."),
        BARRIERS(
                "barriers",
                "Join neighbouring loops, or add nowait where the next loop needs nothing from other threads."),
        FILES(
                "files",
                "Write less often, move printing out of parallel loops, or try OUTGROW_COMPRESS if the disk is the limit."),
        LATE_PARTNER(
                "late partner", "Send earlier, with nonblocking calls, and compute while the message is under way."),
        TRANSFER("transfer", "Send fewer and larger messages, or overlap them with computing.");

        final String label;
        final String advice;

        Cause(String label, String advice) {
            this.label = label;
            this.advice = advice;
        }
    }

    /** Two losses of one cause at one place are one, which the larger describes. */
    Loss plus(Loss other) {
        Loss larger = ns >= other.ns ? this : other;
        return new Loss(cause, ns + other.ns, larger.location, larger.variable, larger.text);
    }
}

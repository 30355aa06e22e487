package outgrow.profile.model;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One column of the efficiency model of the POP centre of excellence, as shares. The scalabilities compare a run with the
 * first of its study, and may exceed 1.
 */
public record Efficiency(
        double global,
        double parallel,
        double loadBalance,
        double communication,
        double serialisation,
        double transfer,
        double computationScalability,
        Optional<Factors> factors,
        double speedup) {
    /** Of computation scalability. */
    public record Factors(
            double ipcScalability,
            double instructionScalability,
            double frequencyScalability,
            double ipc,
            double gigahertz) {}

    /** Of all threads' useful time. */
    public record Counts(double instructions, double cycles) {}

    /** In seconds. {@code ideal} is the time on a network that costs nothing, and {@code useful} the sum over the threads. */
    public record Run(
            int threads, double elapsed, double ideal, double useful, double mostUseful, Optional<Counts> counts) {}

    /** The leaves of the tree. */
    public enum Factor {
        LOAD_BALANCE("load balance", "Divide the work more evenly, and run less of it in serial code."),
        SERIALISATION(
                "serialisation",
                "Threads take turns at being late. Balance each phase by itself, and shorten critical sections and file access."),
        TRANSFER(
                "transfer",
                "Move less data, in fewer and larger pieces, or give each rank more work between barriers."),
        IPC(
                "instructions per cycle",
                "The cores compete for memory. Reuse data while it is in the cache, or spread the ranks over more nodes."),
        INSTRUCTIONS("instruction count", "Work is repeated on each thread. Divide what all of them compute."),
        FREQUENCY("clock frequency", "The processor slows down as the node fills. Try fewer ranks on each node."),
        COMPUTATION(
                "computation",
                "The same work takes longer, as when the cores compete for memory. Try fewer ranks on each node.");

        private final String label;
        private final String advice;

        Factor(String label, String advice) {
            this.label = label;
            this.advice = advice;
        }

        public String label() {
            return label;
        }

        public String advice() {
            return advice;
        }
    }

    /** In a weak study the work grows with the threads. */
    public static Efficiency of(Run run, Run baseline, boolean weak) {
        double growth = weak ? (double) run.threads() / baseline.threads() : 1;
        double balance = run.useful() / (run.threads() * run.mostUseful());
        double serialisation = run.mostUseful() / run.ideal();
        double transfer = run.ideal() / run.elapsed();
        double parallel = balance * serialisation * transfer;
        double computation = growth * baseline.useful() / run.useful();
        Optional<Factors> factors = run.counts()
                .flatMap(own -> baseline.counts().map(first -> {
                    double ipc = own.instructions() / own.cycles();
                    double hertz = own.cycles() / run.useful();
                    return new Factors(
                            ipc / (first.instructions() / first.cycles()),
                            growth * first.instructions() / own.instructions(),
                            hertz / (first.cycles() / baseline.useful()),
                            ipc,
                            hertz / 1e9);
                }));
        return new Efficiency(
                parallel * computation,
                parallel,
                balance,
                serialisation * transfer,
                serialisation,
                transfer,
                computation,
                factors,
                growth * baseline.elapsed() / run.elapsed());
    }

    /** The factors, the worst first: in a study by how far they fall, and in one run by how low they are. */
    public static List<Factor> diagnose(List<Efficiency> study) {
        Map<Factor, Double> last = study.getLast().leaves();
        if (study.size() > 1) {
            study.getFirst()
                    .leaves()
                    .forEach((factor, first) -> last.computeIfPresent(factor, (_, value) -> value / first));
        }
        return last.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    public Map<Factor, Double> leaves() {
        Map<Factor, Double> leaves = new EnumMap<>(Map.of(
                Factor.LOAD_BALANCE, loadBalance, Factor.SERIALISATION, serialisation, Factor.TRANSFER, transfer));
        leaves.putAll(factors.map(found -> Map.of(
                        Factor.IPC,
                        found.ipcScalability(),
                        Factor.INSTRUCTIONS,
                        found.instructionScalability(),
                        Factor.FREQUENCY,
                        found.frequencyScalability()))
                .orElse(Map.of(Factor.COMPUTATION, computationScalability)));
        return leaves;
    }
}

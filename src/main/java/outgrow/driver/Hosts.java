package outgrow.driver;

import java.util.List;
import org.jspecify.annotations.Nullable;
import outgrow.diagnostics.Failure;

/** What {@code --hosts} stands for. */
public final class Hosts {
    private static final String EXAMPLE = "Give the names with commas, as in --hosts node1,node2.";

    private Hosts() {}

    /** Returns none without the option. Without a list, it stands for the nodes of the Slurm allocation. */
    public static List<String> of(@Nullable List<String> option, Environment environment) {
        if (option == null) {
            return List.of();
        }
        List<String> named = option.stream()
                .map(String::strip)
                .filter(host -> !host.isEmpty())
                .toList();
        for (String host : named) {
            if (!host.matches("\\w[\\w.-]*")) {
                throw Failure.misuse("'" + host + "' in --hosts is not a host's name", EXAMPLE);
            }
        }
        return named.isEmpty() ? allocated(environment) : named;
    }

    private static List<String> allocated(Environment environment) {
        String pattern = environment
                .get("SLURM_JOB_NODELIST")
                .orElseThrow(() -> Failure.misuse("--hosts names no host, and this is no Slurm allocation", EXAMPLE));
        return environment
                .program("scontrol")
                .flatMap(scontrol ->
                        Command.of(scontrol).with("show", "hostnames", pattern).output())
                .map(names -> names.lines().toList())
                .filter(names -> !names.isEmpty())
                .orElseThrow(
                        () -> Failure.of("scontrol is not on PATH, or did not list the nodes " + pattern, EXAMPLE));
    }
}

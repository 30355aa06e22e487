package outgrow.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the system says of a node. {@code cores} has one processor of each core that this process may use, spread over the sockets. */
record Topology(
        String processor,
        Set<String> features,
        List<Integer> cores,
        List<Level> caches,
        long lastLevelBytes,
        long memoryBytes,
        long availableBytes) {
    /** A cache for data. {@code sharers} of the cores use one together. */
    record Level(int number, long bytes, int sharers) {}

    /** {@code root} holds proc and sys. */
    static Topology read(Path root) throws IOException {
        Map<String, String> info = fieldsOf(root.resolve("proc/cpuinfo"));
        Map<String, String> memory = fieldsOf(root.resolve("proc/meminfo"));
        Path processors = root.resolve("sys/devices/system/cpu");
        List<Integer> allowed =
                numbersIn(fieldsOf(root.resolve("proc/self/status")).getOrDefault("Cpus_allowed_list", "0"));
        List<Path> cacheNames = dataCachesOf(processors.resolve("cpu" + allowed.getFirst()));
        List<Integer> cores =
                oneForEachCore(processors, allowed, cacheNames.isEmpty() ? Path.of("none") : cacheNames.getLast());
        List<Level> caches = new ArrayList<>();
        long lastLevel = 0;
        for (Path name : cacheNames) {
            Set<String> instances = new HashSet<>();
            for (int core : cores) {
                instances.add(sharersOf(processors, core, name));
            }
            Path first = processors.resolve("cpu" + allowed.getFirst()).resolve(name);
            long bytes = bytesIn(textOf(first.resolve("size"), "0"));
            caches.add(new Level(
                    Integer.parseInt(textOf(first.resolve("level"), "0")),
                    bytes,
                    Math.ceilDiv(cores.size(), instances.size())));
            lastLevel = bytes * instances.size();
        }
        return new Topology(
                info.getOrDefault("model name", System.getProperty("os.arch") + " " + info.getOrDefault("CPU part", ""))
                        .strip(),
                Set.copyOf(List.of(info.getOrDefault("flags", info.getOrDefault("Features", ""))
                        .split(" "))),
                cores,
                caches,
                lastLevel,
                bytesIn(memory.getOrDefault("MemTotal", "0")),
                Math.min(bytesIn(memory.getOrDefault("MemAvailable", "1G")), limitOfGroup(root)));
    }

    private static Map<String, String> fieldsOf(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2)
                .collect(Collectors.toMap(parts -> parts[0].strip(), parts -> parts[1].strip(), (first, _) -> first));
    }

    private static String textOf(Path file, String otherwise) throws IOException {
        return Files.isReadable(file) ? Files.readString(file).strip() : otherwise;
    }

    /** As in 0-3,8. */
    private static List<Integer> numbersIn(String list) {
        return Stream.of(list.split(","))
                .map(range -> range.split("-"))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }

    private static long bytesIn(String size) {
        String unit = size.replaceAll("[\\d B]", "").toUpperCase(Locale.ROOT);
        return Long.parseLong(size.replaceAll("\\D", "")) << (unit.isEmpty() ? 0 : 10 * ("KMG".indexOf(unit) + 1));
    }

    /** A batch job may have less memory than its node. */
    private static long limitOfGroup(Path root) throws IOException {
        long limit = Long.MAX_VALUE;
        for (String line : textOf(root.resolve("proc/self/cgroup"), "").lines().toList()) {
            String[] parts = line.split(":", 3);
            boolean unified = parts[1].isEmpty();
            for (Path group = Path.of(parts[2]);
                    group != null && (unified || parts[1].contains("memory"));
                    group = group.getParent()) {
                String text = textOf(
                        root.resolve(
                                unified
                                        ? "sys/fs/cgroup" + group + "/memory.max"
                                        : "sys/fs/cgroup/memory" + group + "/memory.limit_in_bytes"),
                        "max");
                limit = text.equals("max") ? limit : Math.min(limit, Long.parseLong(text));
            }
        }
        return limit;
    }

    private static String sharersOf(Path processors, int processor, Path cache) throws IOException {
        return textOf(processors.resolve("cpu" + processor).resolve(cache).resolve("shared_cpu_list"), "");
    }

    /** The sockets take turns, and so do the last-level caches of each. */
    private static List<Integer> oneForEachCore(Path processors, List<Integer> allowed, Path lastCache)
            throws IOException {
        record Core(int processor, int placeInCache, int placeInSocket) {}
        Set<String> seen = new HashSet<>();
        Map<String, Integer> counts = new HashMap<>();
        List<Core> cores = new ArrayList<>();
        for (int processor : allowed) {
            Path place = processors.resolve("cpu" + processor + "/topology");
            if (seen.add(textOf(place.resolve("thread_siblings_list"), "" + processor))) {
                String socket = textOf(place.resolve("physical_package_id"), "");
                int inCache =
                        counts.merge(socket + " cache " + sharersOf(processors, processor, lastCache), 1, Integer::sum);
                cores.add(new Core(processor, inCache, counts.merge(socket + " turn " + inCache, 1, Integer::sum)));
            }
        }
        return cores.stream()
                .sorted(Comparator.comparingInt(Core::placeInCache).thenComparingInt(Core::placeInSocket))
                .map(Core::processor)
                .toList();
    }

    /** Relative to a processor's directory, from the first level to the last. */
    private static List<Path> dataCachesOf(Path processor) throws IOException {
        List<Path> names = new ArrayList<>();
        for (int index = 0; Files.exists(processor.resolve("cache/index" + index + "/size")); index++) {
            Path name = Path.of("cache/index" + index);
            if (!textOf(processor.resolve(name).resolve("type"), "").equals("Instruction")) {
                names.add(name);
            }
        }
        return names;
    }
}

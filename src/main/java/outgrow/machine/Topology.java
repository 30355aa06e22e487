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
        List<Integer> cores = oneForEachCore(
                processors,
                numbersIn(fieldsOf(root.resolve("proc/self/status")).getOrDefault("Cpus_allowed_list", "0")));
        List<Level> caches = cachesOf(processors.resolve("cpu" + cores.getFirst()), cores);
        long lastLevel = caches.isEmpty()
                ? 0
                : caches.getLast().bytes()
                        * Math.ceilDiv(cores.size(), caches.getLast().sharers());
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

    private static List<Integer> oneForEachCore(Path processors, List<Integer> allowed) throws IOException {
        record Core(int processor, int placeInSocket) {}
        Set<String> seen = new HashSet<>();
        Map<String, Integer> inSocket = new HashMap<>();
        List<Core> cores = new ArrayList<>();
        for (int processor : allowed) {
            Path place = processors.resolve("cpu" + processor + "/topology");
            if (seen.add(textOf(place.resolve("thread_siblings_list"), "" + processor))) {
                cores.add(new Core(
                        processor, inSocket.merge(textOf(place.resolve("physical_package_id"), ""), 1, Integer::sum)));
            }
        }
        return cores.stream()
                .sorted(Comparator.comparingInt(Core::placeInSocket))
                .map(Core::processor)
                .toList();
    }

    private static List<Level> cachesOf(Path processor, List<Integer> cores) throws IOException {
        List<Level> levels = new ArrayList<>();
        for (int index = 0; Files.exists(processor.resolve("cache/index" + index + "/size")); index++) {
            Path cache = processor.resolve("cache/index" + index);
            if (!textOf(cache.resolve("type"), "").equals("Instruction")) {
                long sharers = numbersIn(textOf(cache.resolve("shared_cpu_list"), "0")).stream()
                        .filter(cores::contains)
                        .count();
                levels.add(new Level(
                        Integer.parseInt(textOf(cache.resolve("level"), "0")),
                        bytesIn(textOf(cache.resolve("size"), "0")),
                        (int) Math.max(sharers, 1)));
            }
        }
        return List.copyOf(levels);
    }
}

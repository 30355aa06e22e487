package outgrow.generator;

import java.util.List;
import java.util.function.Supplier;

/** Writes OpenMP programs in C that have no data race and no undefined behaviour, and so only one right answer. */
final class Generator {
    private static final String PRELUDE = """
        #include <omp.h>
        #include <stdint.h>
        #include <stdio.h>
        #include <stdlib.h>

        enum { BINS = 13 };

        static int opaque(int value) {
        volatile int hidden = value;
        return hidden;
        }

        static void *carve(char **unused, size_t count, size_t size) {
        char *start = *unused + -(uintptr_t)*unused % size;
        *unused = start + count * size;
        return start;
        }

        static uint64_t mix(uint64_t value, uint64_t place) {
        value = (value + 0x9e3779b97f4a7c15u * (place + 1)) * 0xbf58476d1ce4e5b9u;
        return value ^ value >> 29;
        }

        static void report(long seed, uint64_t checksum) {
        printf("%ld %016llx\\n", seed, (unsigned long long)checksum);
        fflush(stdout);
        }
        """;

    private final Dice dice;
    private final Data data;
    private final Nests nests;
    private final Regions regions;

    private Generator(long seed) {
        dice = new Dice(seed);
        data = Data.random(dice, "_" + seed);
        nests = new Nests(dice, data);
        regions = new Regions(dice, data);
    }

    /** One file, which runs a program for each seed and prints a line with the seed and a checksum. */
    static String source(List<Long> seeds) {
        StringBuilder programs = new StringBuilder();
        StringBuilder calls = new StringBuilder();
        for (long seed : seeds) {
            programs.append('\n').append(new Generator(seed).program());
            calls.append("report(%1$d, program_%1$d());\n".formatted(seed));
        }
        return indented(PRELUDE + programs + "\nint main(void) {\n" + calls + "}\n");
    }

    /** Phases repeat, because the runtime treats pages differently once it has seen them used again. */
    private String program() {
        String fills = data.forEach(grid -> serialOrParallel(nests.fill(grid)));
        StringBuilder phases = new StringBuilder();
        for (int count = dice.between(2, 4); count > 0; count--) {
            phases.append(phase());
        }
        boolean small = data.rows() * data.columns() < 10_000;
        int steps = small && dice.oneIn(8) ? dice.between(10, 20) : dice.between(1, 4);
        return data.fileScope()
                + regions.fileScope()
                + """
            __attribute__((noinline)) static uint64_t program%s(void) {
            uint64_t total = 1, peak = 0, bins[BINS] = {0}, checksum = 0;
            uint32_t salt = 1;
            omp_lock_t lock;
            omp_init_lock(&lock);
            %s%sfor (int step = 0; step < %d; step++) {
            %ssalt = 5u * salt + total + peak;
            }
            %sfor (int bin = 0; bin < BINS; bin++) checksum += mix(bins[bin], bin);
            %somp_destroy_lock(&lock);
            return checksum + mix(total, salt);
            }
            """.formatted(data.suffix(), data.allocation(), fills, steps, phases, checksum(), data.release());
    }

    private String phase() {
        return dice.among(List.<Supplier<String>>of(
                        regions::region,
                        regions::region,
                        () -> regions.parallelLoop(nests.sweep()),
                        () -> regions.parallelLoop(nests.tally()),
                        () -> regions.called(serialOrParallel(nests.sweep())),
                        () -> nests.sweep().code(),
                        nests::recurrence))
                .get();
    }

    private String checksum() {
        String body = "uint64_t sum = 0;\n"
                + data.forEach(grid -> "sum = mix(sum + %s, i * m + j);\n".formatted(grid.at("i", "j")))
                + "checksum += sum;\n";
        return serialOrParallel(new Nest(Nests.rowByRow(body), " reduction(+ : checksum)", Effects.NONE));
    }

    private String serialOrParallel(Nest nest) {
        return dice.oneIn(2) ? nest.code() : regions.parallelLoop(nest);
    }

    /** Someone will have to read the program that fails. */
    private static String indented(String code) {
        StringBuilder result = new StringBuilder();
        int depth = 0;
        for (String line : code.lines().toList()) {
            depth -= line.startsWith("}") ? 1 : 0;
            result.repeat("    ", line.startsWith("#") ? 0 : depth).append(line).append('\n');
            depth += line.endsWith("{") ? 1 : 0;
        }
        return result.toString();
    }
}

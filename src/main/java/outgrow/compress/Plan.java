package outgrow.compress;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import outgrow.diagnostics.Failure;

/** What the rules say of a variable. {@code chunk} has the lengths that they ask for, if any. */
record Plan(Optional<Codec> codec, boolean hasFilters, boolean isQuantised, List<Long> chunk) {
    // As in runtime/codec/tool/interface.c, in words.
    private static final int HAS_FILTERS = 1;
    private static final int IS_QUANTISED = 2;
    private static final int CHUNK_RANK = 3;
    private static final int CHUNK = 4;
    private static final int SETTINGS = CHUNK + 12;

    /** Records the tolerances in the variable's attributes. */
    static Plan of(String rules, Variable variable, Path directory) {
        Native library = variable.file().library();
        MemorySegment plan = Arena.ofAuto().allocate(SETTINGS * Long.BYTES + Codec.SETTINGS_BYTES, Long.BYTES);
        variable.file()
                .checkFor(
                        variable.label(),
                        "outgrow_tool_plan",
                        rules,
                        variable.path(),
                        variable.group(),
                        variable.id(),
                        directory,
                        plan);
        long[] words = plan.toArray(JAVA_LONG);
        return new Plan(
                variable.element()
                        .filter(_ -> words[0] != 0)
                        .map(type -> new Codec(library, type, plan.asSlice(SETTINGS * Long.BYTES))),
                words[HAS_FILTERS] != 0,
                words[IS_QUANTISED] != 0,
                Arrays.stream(words, CHUNK, CHUNK + (int) words[CHUNK_RANK])
                        .boxed()
                        .toList());
    }

    /** The lengths are for the last dimensions. */
    long[] chunkFor(Variable source) {
        long[] shape = source.shape();
        long[] lengths = source.tile();
        for (int i = 0; i < shape.length && !chunk.isEmpty(); i++) {
            int index = chunk.size() - shape.length + i;
            lengths[i] = index < 0 ? 1 : Math.min(chunk.get(index), Math.max(shape[i], 1));
        }
        return lengths;
    }

    /** Stops at a rule that matches no variable, which is most likely a slip. */
    static void requireMatches(String rules, NetcdfFile file) {
        List<Variable> variables = file.variables();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(256);
            for (int rule = 0; file.library().call("outgrow_tool_matches", rules, rule, "/", text) >= 0; rule++) {
                int index = rule;
                if (!text.getString(0).matches("(?s)\\*\\s*:.*")
                        && variables.stream()
                                .noneMatch(each ->
                                        file.library().call("outgrow_tool_matches", rules, index, each.path(), text)
                                                > 0)) {
                    throw Failure.misuse(
                            "--set: the rule \"" + text.getString(0) + "\" matches no variable of " + file.label(),
                            "It has: "
                                    + variables.stream()
                                            .limit(40)
                                            .map(each -> each.path().substring(1))
                                            .collect(Collectors.joining(", "))
                                    + ".");
                }
            }
        }
    }
}

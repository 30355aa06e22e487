package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code use omp_lib} and {@code include 'omp_lib.h'} for a flang that comes without them, as conda-forge's does. */
record OpenMpModule(Environment environment, Path flang) {
    private static final String HEADER = "omp_lib.h";
    private static final String MODULE = "omp_lib.mod";
    private static final String KINDS_MODULE = "omp_lib_kinds.mod";

    private static final String CONSTANTS = """
            omp_lock_kind=8 omp_nest_lock_kind=8 omp_sched_kind=4 omp_proc_bind_kind=4 omp_sync_hint_kind=4
            omp_lock_hint_kind=4 omp_depend_kind=8 omp_integer_kind=4 omp_logical_kind=4
            omp_sched_static=1 omp_sched_dynamic=2 omp_sched_guided=3 omp_sched_auto=4 omp_sched_monotonic=-2147483647-1
            omp_proc_bind_false=0 omp_proc_bind_true=1 omp_proc_bind_master=2 omp_proc_bind_primary=2
            omp_proc_bind_close=3 omp_proc_bind_spread=4
            omp_sync_hint_none=0 omp_sync_hint_uncontended=1 omp_sync_hint_contended=2
            omp_sync_hint_nonspeculative=4 omp_sync_hint_speculative=8
            omp_lock_hint_none=0 omp_lock_hint_uncontended=1 omp_lock_hint_contended=2
            omp_lock_hint_nonspeculative=4 omp_lock_hint_speculative=8""";

    private record Argument(String type, String name) {}

    private static final String INTEGER = "integer(4)";
    private static final String LOGICAL = "logical(4)";
    private static final String NO_RESULT = "";
    private static final Argument SIMPLE_LOCK = new Argument("integer(8)", "svar");
    private static final Argument NESTING_LOCK = new Argument("integer(8)", "nvar");

    /** None if flang has its own. */
    List<String> includeFlags() throws IOException {
        return Files.exists(flang.toRealPath().resolveSibling("../include/flang/" + MODULE)) ? List.of() : flags();
    }

    List<String> flags() throws IOException {
        List<Object> ingredients = List.of(constants(), interfaces(), flang, Files.getLastModifiedTime(flang));
        Path directory = environment.cache().resolve("fortran").resolve(Cache.keyOf(environment, ingredients));
        Cache.provide(environment, directory.resolve(MODULE), scratch -> build(scratch, directory));
        return List.of("-I" + directory, "-fintrinsic-modules-path", directory.toString());
    }

    private Path build(Path scratch, Path directory) throws IOException {
        Files.writeString(scratch.resolve(HEADER), (constants() + interfaces()).indent(6)); // for either source form
        Path source = Files.writeString(
                scratch.resolve("omp_lib.f90"),
                "module omp_lib_kinds\n" + constants() + "end module\n"
                        + ("module omp_lib\nuse omp_lib_kinds\n" + interfaces() + "end module\n"));
        Command.of(flang)
                .with("-w", "-fsyntax-only", "-J", scratch.toString(), source.toString())
                .runOrFail();
        for (String name : List.of(HEADER, KINDS_MODULE)) {
            Cache.publish(scratch.resolve(name), directory.resolve(name));
        }
        return scratch.resolve(MODULE);
    }

    private static String constants() {
        return words(CONSTANTS + " openmp_version=201611")
                .map(constant -> INTEGER + ", parameter :: " + constant + "\n")
                .collect(Collectors.joining());
    }

    private static String interfaces() {
        return String.join(
                "",
                "interface\n",
                routines("real(8)", "get_wtime get_wtick"),
                routines(INTEGER, """
                        get_active_level get_default_device get_level get_max_active_levels get_max_task_priority
                        get_max_threads get_num_devices get_num_places get_num_procs get_num_teams get_num_threads
                        get_place_num get_proc_bind get_supported_active_levels get_team_num get_thread_limit
                        get_thread_num"""),
                routines(LOGICAL, "get_cancellation get_dynamic get_nested in_final in_parallel is_initial_device"),
                routines(INTEGER, "get_ancestor_thread_num get_team_size", value(INTEGER, "level")),
                routines(NO_RESULT, "set_num_threads", value(INTEGER, "num_threads")),
                routines(NO_RESULT, "set_max_active_levels", value(INTEGER, "max_levels")),
                routines(NO_RESULT, "set_dynamic", value(LOGICAL, "dynamic_threads")),
                routines(NO_RESULT, "set_nested", value(LOGICAL, "nested")),
                routines(NO_RESULT, "set_schedule", value(INTEGER, "kind"), value(INTEGER, "chunk_size")),
                routines(NO_RESULT, "get_schedule", new Argument(INTEGER, "kind"), new Argument(INTEGER, "chunk_size")),
                routines(NO_RESULT, "init_lock destroy_lock set_lock unset_lock", SIMPLE_LOCK),
                routines(NO_RESULT, "init_nest_lock destroy_nest_lock set_nest_lock unset_nest_lock", NESTING_LOCK),
                routines(NO_RESULT, "init_lock_with_hint", SIMPLE_LOCK, value(INTEGER, "hint")),
                routines(NO_RESULT, "init_nest_lock_with_hint", NESTING_LOCK, value(INTEGER, "hint")),
                routines(LOGICAL, "test_lock", SIMPLE_LOCK),
                routines(INTEGER, "test_nest_lock", NESTING_LOCK),
                "end interface\n");
    }

    private static Argument value(String type, String name) {
        return new Argument(type + ", value", name);
    }

    private static String routines(String result, String names, Argument... arguments) {
        String kind = result.isEmpty() ? "subroutine" : "function";
        String list = Stream.of(arguments).map(Argument::name).collect(Collectors.joining(", ", "(", ")"));
        String declarations = Stream.of(arguments)
                .map(argument -> argument.type() + " :: " + argument.name() + "\n")
                .collect(Collectors.joining());
        return words(names)
                .map(name -> kind + " omp_" + name + list + " bind(c)\n" + declarations
                        + (result.isEmpty() ? "" : result + " :: omp_" + name + "\n") + "end " + kind + "\n")
                .collect(Collectors.joining());
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.split("\\s+", -1));
    }
}

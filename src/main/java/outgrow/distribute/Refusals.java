package outgrow.distribute;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.diagnostics.Place;
import outgrow.diagnostics.Problem;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;

/** Finds what would not work across ranks. An OpenMP call is refused unless it is known to work. */
final class Refusals {
    private record Refusal(String prefix, String feature, String remedy) {}

    private static final String USE_OPENMP = "Use OpenMP's parallel regions, critical sections and locks instead.";
    private static final String REMOVE = "Remove it, or build this program with an ordinary OpenMP compiler.";

    /** The first match counts. */
    private static final List<Refusal> OPENMP = List.of(
            new Refusal("__kmpc_task_allow_completion", "a detached task", REMOVE),
            new Refusal("__kmpc_taskloop_5", "'strict' on a taskloop", "Leave the modifier out."),
            new Refusal("__kmpc_taskred_modifier", "'reduction(task, ...)'", "Use a taskgroup with 'task_reduction'."),
            new Refusal("__kmpc_error", "'error at(execution)'", "Print the message, and stop the program."),
            new Refusal("__kmpc_cancel", "cancellation", "Let the loop run on, and skip its work with a flag."),
            new Refusal("__kmpc_fork_teams", "'teams'", "Use 'parallel for'."),
            new Refusal("__kmpc_push_num_teams", "'teams'", "Use 'parallel for'."),
            new Refusal("__tgt_", "offloading to a device", "Build without -fopenmp-targets."),
            new Refusal("__kmpc_threadprivate", "-fnoopenmp-use-tls", "Build without that flag."));

    private static final Set<String> OPENMP_FUNCTIONS = Set.of("""
            omp_destroy_lock omp_get_active_level omp_get_ancestor_thread_num omp_get_cancellation omp_get_dynamic
            omp_get_level omp_get_max_active_levels omp_get_max_threads omp_get_nested omp_get_num_devices
            omp_get_num_places omp_get_num_procs omp_get_num_threads omp_get_place_num omp_get_proc_bind
            omp_get_schedule omp_set_schedule omp_get_max_task_priority omp_get_default_device omp_get_num_teams
            omp_get_team_num omp_test_lock omp_init_lock_with_hint omp_init_nest_lock omp_init_nest_lock_with_hint
            omp_destroy_nest_lock omp_set_nest_lock omp_unset_nest_lock omp_test_nest_lock
            omp_get_supported_active_levels omp_get_team_size omp_get_thread_limit omp_get_thread_num omp_get_wtick
            omp_get_wtime omp_in_final omp_in_parallel omp_init_lock omp_is_initial_device omp_set_dynamic omp_set_lock
            omp_set_max_active_levels omp_set_nested omp_set_num_threads omp_unset_lock""".split("\\s+"));

    /** A program's own function may be called omp_anything or kmp_anything, so only OpenMP's verbs count. */
    private static final List<String> OPENMP_PREFIXES = List.of(
            "__kmpc_",
            "__tgt_",
            "kmp_get_",
            "kmp_set_",
            "kmp_unset_",
            "kmp_create_",
            "kmp_destroy_",
            "kmp_aligned_",
            "kmp_malloc",
            "kmp_calloc",
            "kmp_realloc",
            "kmp_free",
            "kmpc_",
            "ompc_",
            "omp_get_",
            "omp_set_",
            "omp_unset_",
            "omp_init_",
            "omp_destroy_",
            "omp_test_",
            "omp_in_",
            "omp_target_",
            "omp_pause_",
            "omp_alloc",
            "omp_aligned_",
            "omp_calloc",
            "omp_realloc",
            "omp_free",
            "omp_display_",
            "omp_capture_",
            "omp_fulfill_",
            "omp_control_");

    private static final Set<String> THREAD_FUNCTIONS = Set.of("""
            pthread_create pthread_mutex_timedlock pthread_mutex_clocklock pthread_spin_lock pthread_spin_trylock
            pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_rwlock_tryrdlock pthread_rwlock_trywrlock
            pthread_rwlock_timedrdlock pthread_rwlock_timedwrlock pthread_rwlock_clockrdlock pthread_rwlock_clockwrlock
            pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait pthread_barrier_wait pthread_once
            pthread_key_create sem_wait sem_trywait sem_timedwait sem_clockwait thrd_create mtx_lock mtx_trylock
            mtx_timedlock cnd_wait cnd_timedwait call_once tss_create""".split("\\s+"));

    private Refusals() {}

    static List<Problem> find(IrModule module) {
        Map<List<Object>, Problem> onePerLine = new LinkedHashMap<>();
        for (Function function : module.functions()) {
            if (function.isImported()) {
                refusalOf(function.name())
                        .ifPresent(refusal -> function.value().users().forEach(user -> {
                            Place place = module.placeOf(user);
                            onePerLine.putIfAbsent(
                                    List.of(place.file(), place.line(), refusal.feature()),
                                    Problem.at(
                                            place,
                                            refusal.feature() + " is not supported across ranks",
                                            refusal.remedy()));
                        }));
            }
        }
        return Stream.concat(onePerLine.values().stream(), unknownSchedules(module))
                .sorted(Comparator.comparingInt(
                        problem -> problem.place().map(Place::line).orElse(0)))
                .toList();
    }

    private static Stream<Problem> unknownSchedules(IrModule module) {
        return LoopStart.unsupportedIn(module).stream()
                .map(start -> Problem.at(
                        module.placeOf(start), "'distribute' is not supported across ranks", "Use 'parallel for'."));
    }

    private static Optional<Refusal> refusalOf(String name) {
        if (OPENMP_PREFIXES.stream().anyMatch(name::startsWith)) {
            boolean supported = OPENMP_FUNCTIONS.contains(name.replaceFirst("_$", ""))
                    || Threadprivates.handles(name)
                    || OpenMpCalls.handles(name)
                    || LoopStart.handles(name)
                    || Reductions.handles(name);
            return supported
                    ? Optional.empty()
                    : OPENMP.stream()
                            .filter(refusal -> name.startsWith(refusal.prefix()))
                            .findFirst()
                            .or(() -> refusal(name, "the OpenMP feature behind " + name, REMOVE));
        }
        if (THREAD_FUNCTIONS.contains(name)) {
            return refusal(name, name, USE_OPENMP);
        }
        if (name.startsWith("_ZNSt6thread15_M_start_thread")) {
            return refusal(name, "std::thread", USE_OPENMP);
        }
        if (name.startsWith("_ZNSt18condition_variable4wait")) {
            return refusal(name, "std::condition_variable", USE_OPENMP);
        }
        return switch (name) {
            case "MPI_Init", "MPI_Init_thread", "mpi_init_", "mpi_init_thread_" ->
                refusal(name, "a program that calls MPI itself", "Build it with --no-distribute.");
            case "fork", "vfork", "daemon" -> refusal(name, name, "Start other programs with system() or popen().");
            case "preadv", "preadv64", "pwritev", "pwritev64" ->
                refusal(name, name, "Use pread or pwrite for each part.");
            case "dlopen" -> refusal(name, "loading a library with dlopen", "Link the library into the program.");
            case "mmap", "mmap64", "shmat", "sbrk" ->
                refusal(name, "memory from " + name, "Allocate with malloc, and read files with fread or read.");
            default -> Optional.empty();
        };
    }

    private static Optional<Refusal> refusal(String name, String feature, String remedy) {
        return Optional.of(new Refusal(name, feature, remedy));
    }
}

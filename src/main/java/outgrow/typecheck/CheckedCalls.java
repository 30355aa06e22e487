package outgrow.typecheck;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.SourceType;
import outgrow.llvm.Value;

/** Tells the runtime where each call of MPI is made, and hands it the arguments of netCDF's. */
final class CheckedCalls {
    private static final Pattern MPI = Pattern.compile("P?MPI_\\w+|p?mpi_\\w+_");
    private static final Pattern NETCDF =
            Pattern.compile("n[cf]_(put|get)_(var[1asm]?|att)(_[a-z0-9]+)?_?|nc_(def|inq)_var_fill");
    private static final Pattern NF90 = Pattern.compile("_QMnetcdfP((?:put|get)_var)_.*");
    private static final List<Integer> NF90_VALUES_COUNT_AND_MAP = List.of(2, 4, 6);

    /** MPI 4's new ways to send and receive. */
    private static final Pattern UNSEEN =
            Pattern.compile("(?i)p?mpi_(\\w*(send|recv)\\w*_c|isendrecv\\w*|session_init)_?");

    /** Members of the containers that hold arrays, and their makers. Those that only look are left alone. */
    private static final Pattern MAY_ALLOCATE = Pattern.compile(
            "_ZN?St(3__1)?((6vector|8valarray)I.*(C[12]E|aSE|6resize|7reserve|6assign|6insert|9push_back|12emplace_back)|11make_(unique|shared)).*");

    /** The argument that is the address of a pointer, whose declared type the runtime needs. */
    private static final Map<String, Integer> TYPED_BY =
            Map.of("MPI_Alloc_mem", 2, "MPI_Win_allocate", 4, "MPI_Win_allocate_shared", 4);

    private static final String ASSERTION = "outgrow_assert_type";

    private CheckedCalls() {}

    static boolean sendsUnseen(Function function) {
        return !function.hasBody() && UNSEEN.matcher(function.name()).matches();
    }

    static Optional<Runnable> plan(Subject subject, Value call, boolean distributed) {
        String name = Subject.calleeOf(call);
        if (MAY_ALLOCATE.matcher(name).matches() && !subject.isInStandardLibrary(call)) {
            String container = name.startsWith("_ZN")
                    ? subject.declarations()
                            .at(call.block().function(), call.operand(0))
                            .map(Declarations.Declared::name)
                            .orElse("")
                    : "";
            return Optional.of(announce(subject, call, site(subject, call, container)));
        }
        if (call.callee().filter(Function::isImported).isEmpty()) {
            return Optional.empty();
        }
        if (name.equals(ASSERTION)) {
            return Optional.of(announce(subject, call, assertionSite(subject, call)));
        }
        if (MPI.matcher(name).matches() && !distributed) {
            Destinations.Destination memory = TYPED_BY.containsKey(name)
                    ? Destinations.behind(subject, call, TYPED_BY.get(name))
                    : new Destinations.Destination(Optional.empty(), "");
            return Optional.of(announce(
                    subject,
                    call,
                    subject.descriptions().site(subject.module().placeOf(call), memory.name(), memory.layout(), 0)));
        }
        // A distributed program's runtime compares nf90's counts by itself.
        Matcher nf90 = NF90.matcher(name);
        return NETCDF.matcher(name).matches()
                ? Optional.of(() -> netcdf(subject, call, name.replaceFirst("_$", "")))
                : nf90.matches() && !distributed
                        ? Optional.of(() -> nf90(subject, call, "nf90_" + nf90.group(1)))
                        : Optional.empty();
    }

    private static Value assertionSite(Subject subject, Value call) {
        Optional<SourceType> type = subject.declarations()
                .pointerAt(call.block().function(), call.operand(1))
                .flatMap(sample -> sample.type().target());
        return subject.descriptions()
                .site(
                        subject.module().placeOf(call),
                        "",
                        type.map(subject.descriptions()::layoutOf),
                        type.map(subject.descriptions()::countOf).orElse(0L));
    }

    private static Runnable announce(Subject subject, Value call, Value site) {
        return () -> {
            subject.hook(Builder.before(subject.module(), call), "calling", site);
            subject.after(
                    call,
                    builder -> subject.hook(
                            builder, "calling", subject.module().pointer().zero()));
        };
    }

    private static void netcdf(Subject subject, Value call, String name) {
        Builder builder = Builder.before(subject.module(), call);
        List<Value> words = call.arguments().stream()
                .takeWhile(argument -> argument.type().isWord())
                .map(builder::toWord)
                .toList();
        subject.hook(builder, "netcdf", site(subject, call, name), builder.words(words), builder.word(words.size()));
    }

    private static void nf90(Subject subject, Value call, String name) {
        subject.hook(
                Builder.before(subject.module(), call),
                "nf90",
                Stream.concat(
                                Stream.of(site(subject, call, name)),
                                NF90_VALUES_COUNT_AND_MAP.stream().map(call::operand))
                        .toArray(Value[]::new));
    }

    private static Value site(Subject subject, Value call, String name) {
        return subject.descriptions().site(subject.module().placeOf(call), name, Optional.empty(), 0);
    }
}

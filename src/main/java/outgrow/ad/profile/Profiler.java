package outgrow.ad.profile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import outgrow.analysis.ControlFlow;
import outgrow.diagnostics.Failure;
import outgrow.driver.Command;
import outgrow.driver.Compilation;
import outgrow.driver.Environment;
import outgrow.driver.TemporaryDirectory;
import outgrow.llvm.Attribute;
import outgrow.llvm.Block;
import outgrow.llvm.DebugInfo;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;

/** {@code outgrow ad profile}. */
public final class Profiler {
    /** A callee of at most this many instructions becomes part of its callers. */
    private static final int MOST_INLINED = 500;

    /** One input, and one output that is a copy of it. */
    private static final int ACCESSOR_NODES = 2;

    private Profiler() {}

    /** For sources and compiler flags. Only the functions of their own files and headers are described, if data flows through them. */
    public static List<FunctionProfile> profile(Environment environment, List<String> words, boolean unrolls)
            throws IOException {
        List<String> commandLine = new ArrayList<>(words);
        commandLine.removeIf(word -> word.matches("-[fq]openmp.*"));
        commandLine.addAll(List.of("--no-distribute", "-fno-openmp", "-O1", "-ffp-contract=off"));
        Map<List<Object>, FunctionProfile> distinct = new LinkedHashMap<>();
        try (TemporaryDirectory scratch = TemporaryDirectory.create()) {
            for (Compilation compilation : Compilation.of(commandLine)) {
                Path lowered = scratch.path().resolve("lowered.bc");
                Command.Result result = compilation.lower(environment, lowered);
                if (!result.succeeded()) {
                    throw Failure.of(
                            compilation.words().getLast() + " does not compile\n"
                                    + result.text().indent(2).stripTrailing(),
                            "Give the flags of your build, such as -I and -D.");
                }
                try (IrModule module = IrModule.read(lowered)) {
                    profile(module, unrolls)
                            .forEach(found -> distinct.putIfAbsent(List.of(found.name(), found.place()), found));
                }
            }
        }
        return distinct.values().stream()
                .sorted(Comparator.<FunctionProfile, String>comparing(
                                each -> each.place().file())
                        .thenComparingInt(each -> each.place().line()))
                .toList();
    }

    /** The largest saving first. */
    public static List<Advice> adviceOn(List<FunctionProfile> functions) {
        return functions.stream()
                .flatMap(function -> Advice.on(function).stream())
                .sorted(Comparator.comparingDouble(Advice::saving).reversed())
                .toList();
    }

    private static List<FunctionProfile> profile(IrModule module, boolean unrolls) {
        DebugInfo debug = new DebugInfo(module);
        List<Function> bodies =
                module.functions().stream().filter(Function::hasBody).toList();
        List<Function> own = bodies.stream()
                .filter(function -> debug.fileOf(function)
                        .filter(file -> !file.toString().matches("/usr/.*|.*/include/c\\+\\+/.*|.*/outgrow_ad\\.h"))
                        .isPresent())
                .toList();
        own.forEach(Function::export);
        for (Function function : bodies) {
            module.promoteLocals(function);
            if (function.instructions().size() <= MOST_INLINED
                    && !function.has(Attribute.NO_INLINE)
                    && !Tracer.isMinimumOrMaximum(function)) {
                function.with(Attribute.ALWAYS_INLINE);
            }
        }
        module.inlineMarked();
        return own.stream()
                .flatMap(function -> profile(module, function, unrolls).stream())
                .toList();
    }

    private static Optional<FunctionProfile> profile(IrModule module, Function function, boolean unrolls) {
        module.promoteLocals(function);
        ControlFlow flow = new ControlFlow(function);
        List<Block> path = HeaviestPath.of(flow);
        Tracer.Trace trace = Tracer.trace(module, function, flow, path, unrolls);
        return DebugInfo.placeOf(function)
                .filter(_ -> trace.graph().nodes().size() > ACCESSOR_NODES)
                .map(place -> new FunctionProfile(
                        new DebugInfo(module).nameOf(function).orElse(function.name()),
                        place,
                        trace.graph(),
                        Cut.of(trace.graph()),
                        trace.reads(),
                        trace.writes(),
                        trace.openLoops(),
                        trace.accumulates(),
                        Borders.along(module, flow, path)));
    }
}

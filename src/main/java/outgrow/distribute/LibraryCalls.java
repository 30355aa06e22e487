package outgrow.distribute;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/** Has calls of {@link ProcessFunctions} made on rank 0, whichever thread reaches them. */
final class LibraryCalls {
    /** The runtime has its own versions of these. */
    private static final Map<String, String> REPLACEMENTS = new TreeMap<>(Map.ofEntries(
            entry("_exit", "outgrow_exit_at_once"),
            entry("_Exit", "outgrow_exit_at_once"),
            entry("__cxa_guard_abort", "outgrow_guard_abort"),
            entry("__cxa_guard_acquire", "outgrow_guard_acquire"),
            entry("__cxa_guard_release", "outgrow_guard_release"),
            entry("__sysv_signal", "outgrow_signal"),
            entry("asctime", "outgrow_asctime"),
            entry("ctime", "outgrow_ctime"),
            entry("flockfile", "outgrow_flockfile"),
            entry("funlockfile", "outgrow_funlockfile"),
            entry("getenv", "outgrow_getenv"),
            entry("glob", "outgrow_glob"),
            entry("glob64", "outgrow_glob"),
            entry("scandir", "outgrow_scandir"),
            entry("scandir64", "outgrow_scandir"),
            entry("gmtime", "outgrow_gmtime"),
            entry("localtime", "outgrow_localtime"),
            entry("pthread_mutex_lock", "outgrow_mutex_lock"),
            entry("pthread_mutex_trylock", "outgrow_mutex_trylock"),
            entry("pthread_mutex_unlock", "outgrow_mutex_unlock"),
            entry("quick_exit", "outgrow_quick_exit"),
            entry("sigaction", "outgrow_sigaction"),
            entry("signal", "outgrow_signal")));

    /** std::cin, cout, cerr and clog. Inline code reads and sets their formatting state, so they must be shared. */
    private static final List<String> STANDARD_STREAMS = List.of("_ZSt3cin", "_ZSt4cout", "_ZSt4cerr", "_ZSt4clog");

    private LibraryCalls() {}

    /** These functions throw nothing. Must come before SSA form, while landing pads have no phis. */
    static void replaceInvokes(IrModule module) {
        module.functions().stream()
                .filter(function -> function.isImported()
                        && (ProcessFunctions.includes(function.name()) || REPLACEMENTS.containsKey(function.name())))
                .flatMap(function -> function.calls().stream())
                .filter(call -> call.opcode() == Opcode.INVOKE)
                .toList()
                .forEach(invoke -> {
                    Builder builder = Builder.before(module, invoke);
                    Value call = builder.callInsteadOf(invoke);
                    builder.jump(invoke.block().successors().getFirst());
                    invoke.replaceWith(call);
                });
    }

    static void rewrite(IrModule module, Decisions decisions) {
        STANDARD_STREAMS.stream()
                .flatMap(name -> module.variable(name).stream())
                .forEach(stream -> {
                    stream.defineWeakly();
                    stream.moveTo(".data.outgrow.streams");
                });
        REPLACEMENTS.forEach((name, replacement) -> module.function(name)
                .filter(Function::isImported)
                .ifPresent(function -> function.value()
                        .replaceUsesWith(module.declare(replacement, function.signature())
                                .value())));
        for (Function function : module.functions()) {
            if (function.isImported() && ProcessFunctions.includes(function.name())) {
                if (!function.value().users().equals(function.calls())
                        && !function.signature().isVariadic()) {
                    callThroughWrapper(module, function);
                }
                function.calls().forEach(decisions::onFirstRank);
                function.calls()
                        .forEach(call -> delegate(module, call, ProcessFunctions.isSystemCall(function.name())));
            }
        }
    }

    /** Gives a function whose address is taken a single direct call. */
    private static void callThroughWrapper(IrModule module, Function function) {
        Function wrapper = module.define("outgrow.wrapper", function.signature());
        function.value().replaceUsesWith(wrapper.value());
        Builder builder = Builder.atEnd(module, wrapper.entry());
        Value result = builder.call(function, wrapper.parameters());
        if (result.type().isVoid()) {
            builder.returnNothing();
        } else {
            builder.returnValue(result);
        }
    }

    /** Each call gets a function of its own, which is how a variadic one can travel. */
    private static void delegate(IrModule module, Value call, boolean isSystemCall) {
        List<Value> arguments = call.arguments();
        List<Value> carried = arguments.stream()
                .filter(argument -> !argument.isConstant())
                .distinct()
                .toList();
        List<Type> results = call.type().isVoid() ? List.of() : List.of(call.type());
        Builder outside = Builder.before(module, call);
        Frame frame = Frame.pack(module, outside, carried, results);

        Function thunk = module.define("outgrow.call", module.nothing().functionOf(List.of(module.pointer())));
        Builder inside = Builder.atEnd(module, thunk.entry());
        Frame received = frame.at(thunk.parameters().getFirst());
        List<Value> unpacked = arguments.stream()
                .map(argument -> argument.isConstant() ? argument : received.load(inside, carried.indexOf(argument)))
                .toList();
        if (isSystemCall) {
            unpacked.stream()
                    .filter(argument -> argument.type().isPointer())
                    .forEach(pointer -> inside.call("outgrow_expose", module.nothing(), pointer));
        }
        Value copy = inside.copy(call);
        for (int i = 0; i < unpacked.size(); i++) {
            copy.setOperand(i, unpacked.get(i));
        }
        results.forEach(_ -> received.store(inside, carried.size(), copy));
        inside.returnNothing();

        outside.call("outgrow_call_on_first_rank", module.nothing(), thunk.value(), frame.address(), frame.size());
        results.forEach(_ -> call.replaceUsesWith(frame.load(outside, carried.size())));
        call.erase();
    }
}

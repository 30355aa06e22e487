package outgrow.explain;

import java.util.Optional;
import outgrow.analysis.Obstacle;
import outgrow.llvm.Function;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Puts an analysis's {@link Obstacle} into words. */
record Reasons(Unit unit) {
    /** {@code cause} completes "because", and {@code remedy} is a sentence. */
    record Reason(String cause, String remedy) {}

    private static final String PARALLELISE = "If the iterations are independent, make it a parallel loop.";

    /** Why a serial loop is not split. */
    Reason againstSplitting(Obstacle obstacle) {
        Value where = obstacle.where();
        return switch (obstacle.kind()) {
            case UNCOUNTED ->
                new Reason(
                        "its number of iterations cannot be worked out before it starts",
                        "Count with a signed integer up to a fixed bound, or make it a parallel loop.");
            case CALL_IN_TEST ->
                where.callee()
                                .filter(callee -> !callee.name().startsWith("llvm."))
                                .isPresent()
                        ? new Reason(
                                "it calls " + calleeOf(where) + " before its test",
                                "If that gives the bound, put the bound in a variable first. Or make it a parallel loop.")
                        : againstSplitting(new Obstacle(Obstacle.Kind.UNCOUNTED, where));
            case LEAVES_EARLY ->
                new Reason(
                        where.opcode() == Opcode.BRANCH
                                ? "it can end early" + at(where)
                                : "it has a break, continue or return that cannot be followed" + at(where),
                        "Move that test out of the loop, or make it a parallel loop that sets a flag.");
            case MAY_THROW ->
                new Reason("it calls " + calleeOf(where) + at(where) + ", which may throw an exception", PARALLELISE);
            case CARRIED ->
                new Reason(
                        variableOf(where).orElse("a value") + " carries over from one iteration to the next",
                        "If that is a sum, a minimum or a maximum, make it a parallel loop with a reduction. Otherwise compute it from the loop's variable, or in a pass of its own.");
            case CALL -> againstCall(where);
            case SYNCHRONISES -> new Reason("it has an atomic or volatile access" + at(where), PARALLELISE);
            case LOCAL_STORAGE ->
                new Reason("it has a local array, or a variable whose address is taken" + at(where), PARALLELISE);
            case ADDRESS, FLOATING ->
                new Reason("it cannot be proved which " + memoryOf(where) + " it touches" + at(where), PARALLELISE);
            case IRREGULAR ->
                new Reason(
                        "its subscripts are not linear in the loop variables, so it cannot be proved which elements it touches",
                        PARALLELISE);
            case WRITES_NOTHING ->
                new Reason("it writes no array", "Make it a parallel loop, with a reduction for its result.");
            case SAME_PLACE ->
                new Reason(
                        "every iteration writes the same variable or elements",
                        "Make it a parallel loop, with that variable private or in a reduction.");
            case SHORT -> new Reason("it has too few iterations", "Put a longer loop outermost.");
            case TOO_COMPLEX -> new Reason("it is too large to analyse", PARALLELISE);
        };
    }

    /** Why the elements that an access reaches are not known. */
    String againstFootprint(Obstacle obstacle) {
        Value where = obstacle.where();
        return switch (obstacle.kind()) {
            case CALL ->
                where.callee()
                                .filter(unit::isFromSystemHeader)
                                .filter(Function::hasBody)
                                .isPresent()
                        ? "it is reached through library calls that nest too deeply; a plain pointer would be followed"
                        : "it depends on the result of " + calleeOf(where);
            case CARRIED -> "it depends on " + variableOf(where).orElse("a value") + ", which does not step evenly";
            case LOCAL_STORAGE ->
                "it depends on " + variableOf(where).orElse("a temporary")
                        + ", which is kept in memory because it is shared or passed by reference";
            case FLOATING -> "the subscript is computed from floating-point numbers";
            case IRREGULAR -> "the subscript is not linear in the loop variables";
            default -> "the subscript is too complex to follow";
        };
    }

    String calleeOf(Value call) {
        return call.callee().map(callee -> "`" + unit.nameOf(callee) + "`").orElse("a function through a pointer");
    }

    private Reason againstCall(Value call) {
        String symbol = call.callee().map(callee -> callee.name()).orElse("");
        if (symbol.matches(
                "_FortranAio.*|_ZN?S[oi].*|_ZSt(ls|rs).*|.*(printf|scanf).*|f?(put|get)[sc]|f?(read|write)")) {
            return new Reason(
                    "it does input or output" + at(call),
                    "Read or write whole arrays in one call, best with netCDF, and compute in a loop of its own.");
        }
        if (symbol.matches("_FortranARandom.*|[dlm]?rand(om|48)?")) {
            return new Reason(
                    "it draws random numbers in sequence" + at(call),
                    "Derive each number from the element's index instead.");
        }
        if (symbol.matches("(m|c|re)alloc|free|_Z[nd][wal].*|_FortranAAllocatable.*")) {
            return new Reason(
                    "it allocates or frees memory" + at(call), "Allocate before the loop, in one piece if you can.");
        }
        if (symbol.startsWith("_FortranA")) {
            return new Reason("it calls Fortran's library" + at(call), PARALLELISE);
        }
        boolean elsewhere = call.callee().filter(callee -> !callee.hasBody()).isPresent();
        return new Reason(
                "it calls " + calleeOf(call) + at(call)
                        + (elsewhere ? ", whose code is not in this file" : ", which cannot be followed"),
                PARALLELISE);
    }

    private String memoryOf(Value access) {
        return unit.names()
                .arrayOf(access, access.opcode() == Opcode.STORE ? 1 : 0)
                .map(name -> "part of `" + name + "`")
                .orElse("memory");
    }

    private Optional<String> variableOf(Value value) {
        return unit.names().variableOf(value).map(name -> "`" + name + "`");
    }

    private String at(Value instruction) {
        return unit.placeOf(instruction)
                .map(place -> " (line " + place.line() + ")")
                .orElse("");
    }
}

package outgrow.analysis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import outgrow.analysis.Obstacle.Kind;
import outgrow.llvm.Block;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * A serial loop whose iterations are linked by nothing but memory, with a footprint that covers all that they touch. If
 * that shows at run time that parts of the loop do not conflict, they can run on different ranks.
 *
 * <p>It is entered from {@code preheader} alone, and left only by the test in its header. {@code steps} has every phi of
 * the header. {@code count} loads only what that test loads anyway.
 */
public record SplittableLoop(
        Loop loop, Block preheader, Map<Value, Long> steps, Polynomial count, Footprint footprint) {
    public static Verdict<SplittableLoop> of(Program program, Loop loop) {
        Block header = loop.header();
        List<Block> entries = program.flowOf(header.function()).entriesOf(loop);
        Optional<Value> callInTest = header.instructions().stream()
                .filter(each -> each.opcode() == Opcode.CALL || each.opcode() == Opcode.INVOKE)
                .findFirst();
        if (callInTest.isPresent()) {
            return Verdict.blocked(Kind.CALL_IN_TEST, callInTest.get());
        }
        Optional<Block> sideExit =
                loop.exits().stream().filter(block -> !block.equals(header)).findFirst();
        if (sideExit.isPresent()) {
            Value exit = sideExit.get().terminator();
            return Verdict.blocked(exit.opcode() == Opcode.INVOKE ? Kind.MAY_THROW : Kind.LEAVES_EARLY, exit);
        }
        if (entries.size() != 1 || entries.getFirst().successors().size() != 1 || !hasPlainTest(loop)) {
            return Verdict.blocked(Kind.UNCOUNTED, header.terminator());
        }
        Evolution evolution = Footprint.evolutionBefore(
                program, new Rigour.Proof(), loop, entries.getFirst().terminator());
        Map<Value, Long> steps = new LinkedHashMap<>();
        for (Value phi : header.phis()) {
            OptionalLong step = evolution
                    .seenFrom(header, phi)
                    .slopeIn(evolution.counterOf(loop))
                    .asNumber();
            if (step.isEmpty()) {
                return Verdict.blocked(Kind.CARRIED, phi);
            }
            steps.put(phi, step.getAsLong());
        }
        Polynomial count = new Induction(evolution, loop).finalCount();
        if (!count.isKnown()) {
            return Verdict.blocked(Kind.UNCOUNTED, header.terminator());
        }
        // The last two rule out what would be sure to fail at run time.
        return Footprint.covering(program, evolution, loop)
                .require(
                        footprint -> writtenIn(footprint).findAny().isPresent(),
                        Kind.WRITES_NOTHING,
                        header.terminator())
                .require(
                        footprint -> writtenIn(footprint).allMatch(Region::varies),
                        Kind.SAME_PLACE,
                        header.terminator())
                .map(footprint -> new SplittableLoop(loop, entries.getFirst(), steps, count, footprint));
    }

    /** The header runs once more than the body, so it must not write. */
    private static boolean hasPlainTest(Loop loop) {
        Block header = loop.header();
        return loop.exits().contains(header)
                && header.terminator().condition().isPresent()
                && header.instructions().stream().noneMatch(each -> each.opcode() == Opcode.STORE);
    }

    private static Stream<Region> writtenIn(Footprint footprint) {
        return footprint.regions().stream().filter(region -> region.use() == Use.WRITE);
    }
}

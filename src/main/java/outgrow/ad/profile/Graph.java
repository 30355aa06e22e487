package outgrow.ad.profile;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import outgrow.diagnostics.Place;

/** Floating-point values and what each is computed from. A node's operands precede it, and each lies between an input and an output. */
public record Graph(List<Node> nodes) {
    public enum Kind {
        INPUT,
        OPERATION,
        OUTPUT
    }

    /** {@code label} is a variable or an operator. {@code operands} are positions in the list. */
    public record Node(Kind kind, String label, Place place, List<Integer> operands) {}

    /** Leaves out what no output depends on. */
    static Graph of(List<Node> all) {
        BitSet needed = new BitSet();
        for (int i = all.size() - 1; i >= 0; i--) {
            if (needed.get(i) || all.get(i).kind() == Kind.OUTPUT) {
                needed.set(i);
                all.get(i).operands().forEach(needed::set);
            }
        }
        int[] positions = new int[all.size()];
        List<Node> kept = new ArrayList<>();
        needed.stream().forEach(i -> {
            Node node = all.get(i);
            positions[i] = kept.size();
            kept.add(new Node(
                    node.kind(),
                    node.label(),
                    node.place(),
                    node.operands().stream().map(operand -> positions[operand]).toList()));
        });
        return new Graph(List.copyOf(kept));
    }

    public int count(Kind kind) {
        return (int) nodes.stream().filter(node -> node.kind() == kind).count();
    }

    /** What a tape holds: a partial derivative for each operand of each operation. */
    long partials() {
        return nodes.stream()
                .filter(node -> node.kind() == Kind.OPERATION)
                .mapToLong(node -> node.operands().size())
                .sum();
    }

    /** The entries of the Jacobian that are not always zero. */
    long nonzeros() {
        List<BitSet> inputs = new ArrayList<>();
        long total = 0;
        int seen = 0;
        for (Node node : nodes) {
            BitSet own = new BitSet();
            if (node.kind() == Kind.INPUT) {
                own.set(seen++);
            }
            node.operands().forEach(operand -> own.or(inputs.get(operand)));
            inputs.add(own);
            total += node.kind() == Kind.OUTPUT ? own.cardinality() : 0;
        }
        return total;
    }
}

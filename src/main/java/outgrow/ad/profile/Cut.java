package outgrow.ad.profile;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The fewest nodes that every path from an input to an output meets; of several such sets, the one nearest the inputs.
 * {@code before} has those nodes and all on the inputs' side of them.
 */
public record Cut(List<Integer> nodes, BitSet before) {
    /** By Menger's theorem, from a largest set of paths that share no node. Each node is an entry and an exit, with room for one between them. */
    public static Cut of(Graph graph) {
        int count = graph.nodes().size();
        Network network = new Network(2 * count + 2);
        int source = 2 * count;
        int sink = source + 1;
        for (int i = 0; i < count; i++) {
            Graph.Node node = graph.nodes().get(i);
            network.connect(2 * i, 2 * i + 1, 1);
            for (int operand : node.operands()) {
                network.connect(2 * operand + 1, 2 * i, count);
            }
            if (node.kind() == Graph.Kind.INPUT) {
                network.connect(source, 2 * i, count);
            } else if (node.kind() == Graph.Kind.OUTPUT) {
                network.connect(2 * i + 1, sink, count);
            }
        }
        BitSet reached = network.saturate(source, sink);
        BitSet before = new BitSet();
        IntStream.range(0, count).filter(i -> reached.get(2 * i)).forEach(before::set);
        return new Cut(
                before.stream().filter(i -> !reached.get(2 * i + 1)).boxed().toList(), before);
    }

    public int width() {
        return nodes.size();
    }

    /** Edges come in pairs, so that {@code edge ^ 1} leads back. */
    private static final class Network {
        private final List<List<Integer>> edgesFrom;
        private final List<Integer> targets = new ArrayList<>();
        private final List<Integer> room = new ArrayList<>();

        Network(int size) {
            edgesFrom =
                    Stream.<List<Integer>>generate(ArrayList::new).limit(size).toList();
        }

        void connect(int from, int to, int capacity) {
            edgesFrom.get(from).add(targets.size());
            edgesFrom.get(to).add(targets.size() + 1);
            targets.addAll(List.of(to, from));
            room.addAll(List.of(capacity, 0));
        }

        /** Adds shortest paths while there are any, as Edmonds and Karp do. Returns what the source still reaches. */
        BitSet saturate(int source, int sink) {
            int[] arrivedBy = new int[edgesFrom.size()];
            BitSet reached = search(source, sink, arrivedBy);
            for (; reached.get(sink); reached = search(source, sink, arrivedBy)) {
                for (int at = sink; at != source; at = targets.get(arrivedBy[at] ^ 1)) {
                    room.set(arrivedBy[at], room.get(arrivedBy[at]) - 1);
                    room.set(arrivedBy[at] ^ 1, room.get(arrivedBy[at] ^ 1) + 1);
                }
            }
            return reached;
        }

        private BitSet search(int source, int sink, int[] arrivedBy) {
            BitSet reached = new BitSet();
            reached.set(source);
            for (Deque<Integer> pending = new ArrayDeque<>(List.of(source));
                    !pending.isEmpty() && !reached.get(sink); ) {
                for (int edge : edgesFrom.get(pending.removeFirst())) {
                    int next = targets.get(edge);
                    if (room.get(edge) > 0 && !reached.get(next)) {
                        reached.set(next);
                        arrivedBy[next] = edge;
                        pending.addLast(next);
                    }
                }
            }
            return reached;
        }
    }
}

package outgrow.ad.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import outgrow.ad.profile.Graph.Kind;
import outgrow.ad.profile.Graph.Node;
import outgrow.diagnostics.Place;

class CutTest {
    @Test
    void agreesWithBruteForceOnRandomGraphs() {
        Random random = new Random(12);
        int narrow = 0;
        for (int round = 0; round < 3000; round++) {
            Graph graph = randomGraph(random);
            Cut cut = Cut.of(graph);
            int fewest = IntStream.range(0, 1 << graph.nodes().size())
                    .filter(set -> separates(graph, set))
                    .map(Integer::bitCount)
                    .min()
                    .orElseThrow();
            assertThat(cut.width()).as("%s", graph).isEqualTo(fewest);
            assertThat(separates(
                            graph,
                            cut.nodes().stream().mapToInt(node -> 1 << node).sum()))
                    .isTrue();
            narrow += fewest < Math.min(graph.count(Kind.INPUT), graph.count(Kind.OUTPUT)) ? 1 : 0;
        }
        assertThat(narrow).isGreaterThan(100);
    }

    private static Graph randomGraph(Random random) {
        List<Node> nodes = new ArrayList<>();
        Place place = new Place("", 0, 0);
        int inputs = 1 + random.nextInt(4);
        int inner = inputs + random.nextInt(5);
        for (int i = 0, all = inner + 1 + random.nextInt(4); i < all; i++) {
            int limit = Math.min(i, inner);
            List<Integer> operands = i < inputs
                    ? List.of()
                    : random.ints(
                                    i < inner ? 1 + random.nextInt(3) : 1,
                                    Math.max(0, limit - 1 - random.nextInt(5)),
                                    limit)
                            .distinct()
                            .boxed()
                            .toList();
            nodes.add(
                    new Node(i < inputs ? Kind.INPUT : i < inner ? Kind.OPERATION : Kind.OUTPUT, "", place, operands));
        }
        return Graph.of(nodes);
    }

    private static boolean separates(Graph graph, int removed) {
        BitSet reached = new BitSet();
        for (int i = 0; i < graph.nodes().size(); i++) {
            Node node = graph.nodes().get(i);
            reached.set(
                    i,
                    (removed >> i & 1) == 0
                            && (node.kind() == Kind.INPUT
                                    || node.operands().stream().anyMatch(reached::get)));
            if (node.kind() == Kind.OUTPUT && reached.get(i)) {
                return false;
            }
        }
        return true;
    }
}

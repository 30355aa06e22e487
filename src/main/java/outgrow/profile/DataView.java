package outgrow.profile;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import outgrow.profile.trace.Activity;
import outgrow.profile.trace.Location;
import outgrow.profile.trace.RankTrace;

/** The report's part on data: by variable, by loop and by pair of ranks. */
record DataView(Analysis analysis) {
    private static final int MOST_VARIABLES = 100;
    private static final int VARIABLES_WITH_PAIRS = 16;
    private static final int MOST_PAIRS = 4096;
    private static final int MOST_LOOPS = 200;
    private static final double LEAST_SHARE = 0.001;
    private static final int MOST_VARIABLES_OF_A_LOOP = 12;

    private static final Comparator<Report.Cost> COSTLIEST = comparingDouble(Report.Cost::waitSeconds)
            .thenComparingLong(Report.Cost::bytes)
            .reversed();

    /** What is known of one variable at one line. */
    private record Cell(
            Location location, Variable variable, Tally tally, double falselyShared, Footprints.Volume volume) {}

    Report.Data data() {
        List<RankTrace> ranks = analysis.trace().ranks();
        Map<Ledger.Route, Tally> pairs = new HashMap<>();
        analysis.ledger()
                .routes
                .values()
                .forEach(routes -> routes.forEach((route, tally) -> {
                    Tally pair = pairs.computeIfAbsent(route, _ -> new Tally());
                    pair.faults += tally.faults;
                    pair.waited += tally.waited;
                }));
        ranks.forEach(rank -> rank.sent().forEach(sent -> {
            Tally pair = pairs.computeIfAbsent(new Ledger.Route(rank.number(), sent.to()), _ -> new Tally());
            pair.bytes = (double) sent.bytes();
            pair.messages = (double) sent.messages();
        }));
        Tally total = Tally.sum(pairs.values().stream());
        total.faults = (double) ranks.stream().mapToLong(RankTrace::faults).sum();
        total.waited = analysis.usage().waits.entrySet().stream()
                .filter(wait -> wait.getKey() != Activity.IDLE)
                .mapToDouble(Map.Entry::getValue)
                .sum();
        double carried = (double) ranks.stream().mapToLong(RankTrace::dataBytes).sum();
        List<Cell> cells = cells();
        double charged = cells.stream().mapToDouble(cell -> cell.tally().bytes).sum();
        double nameless = cells.stream()
                .filter(cell -> !cell.variable().isNamed)
                .mapToDouble(cell -> cell.tally().bytes)
                .sum();
        return new Report.Data(
                total.cost(),
                analysis.ledger().sampled,
                Ledger.ratio(Math.max(total.bytes - carried, 0), total.bytes),
                Ledger.ratio(nameless, charged),
                listOf(pairs),
                variables(cells),
                analysis.variables().allocations());
    }

    List<Report.Loop> loops() {
        Map<Location, List<Cell>> cells = cells().stream().collect(Collectors.groupingBy(Cell::location));
        return Stream.concat(analysis.usage().sites.keySet().stream(), cells.keySet().stream())
                .distinct()
                .map(location -> loopAt(location, cells.getOrDefault(location, List.of())))
                .filter(loop -> !loop.kind().equals("region")
                        || !loop.variables().isEmpty()
                        || loop.seconds() * 1e9
                                > LEAST_SHARE * (double) analysis.trace().end())
                .sorted(comparingDouble(loop -> -loop.seconds() - loop.cost().waitSeconds() / analysis.threads()))
                .limit(MOST_LOOPS)
                .toList();
    }

    private List<Cell> cells() {
        List<Cell> cells = new ArrayList<>();
        analysis.ledger()
                .entries
                .forEach((key, entry) -> cells.add(new Cell(
                        key.location(),
                        key.variable(),
                        entry.tally,
                        analysis.falseSharingAt(key) * entry.tally.bytes,
                        new Footprints.Volume())));
        analysis.volumes()
                .forEach((key, volume) -> cells.add(new Cell(key.location(), key.variable(), new Tally(), 0, volume)));
        return cells;
    }

    private static Report.Use useOf(Variable variable, List<Cell> cells) {
        Tally tally = Tally.sum(cells.stream().map(Cell::tally));
        return new Report.Use(
                variable.name,
                tally.cost(),
                Math.round(cells.stream()
                        .mapToDouble(cell -> cell.volume().local())
                        .sum()),
                Math.round(cells.stream()
                        .mapToDouble(cell -> cell.volume().remote())
                        .sum()),
                Ledger.ratio(cells.stream().mapToDouble(Cell::falselyShared).sum(), tally.bytes));
    }

    private static Stream<Map.Entry<Variable, Report.Use>> uses(Map<Variable, List<Cell>> cells) {
        return cells.entrySet().stream()
                .map(entry -> Map.entry(entry.getKey(), useOf(entry.getKey(), entry.getValue())))
                .filter(entry ->
                        entry.getValue().cost().bytes() + entry.getValue().localBytes() > 0
                                || entry.getValue().cost().waitSeconds() > 0)
                .sorted(Map.Entry.comparingByValue(
                        Comparator.comparing(Report.Use::cost, COSTLIEST).thenComparingLong(use -> -use.localBytes())));
    }

    private List<Report.Variable> variables(List<Cell> all) {
        Map<Variable, List<Cell>> cells = all.stream().collect(Collectors.groupingBy(Cell::variable));
        List<Report.Variable> variables = new ArrayList<>();
        for (Map.Entry<Variable, Report.Use> entry :
                uses(cells).limit(MOST_VARIABLES).toList()) {
            Variable variable = entry.getKey();
            Report.Use use = entry.getValue();
            boolean detailed = variables.size() < VARIABLES_WITH_PAIRS;
            variables.add(new Report.Variable(
                    variable.name,
                    variable.location,
                    variable.bytes,
                    use.cost(),
                    use.localBytes(),
                    use.remoteBytes(),
                    use.falseSharing(),
                    detailed ? listOf(analysis.ledger().routes.getOrDefault(variable, Map.of())) : List.of(),
                    detailed ? halosOf(cells.getOrDefault(variable, List.of())) : List.of()));
        }
        return variables;
    }

    private static List<Report.Pair> listOf(Map<Ledger.Route, Tally> pairs) {
        return pairs.entrySet().stream()
                .map(pair -> new Report.Pair(
                        pair.getKey().from(),
                        pair.getKey().to(),
                        pair.getValue().cost()))
                .sorted(comparingLong(pair -> -pair.cost().bytes()))
                .limit(MOST_PAIRS)
                .sorted(Comparator.comparingInt(Report.Pair::from).thenComparingInt(Report.Pair::to))
                .toList();
    }

    private static List<Report.Halo> halosOf(List<Cell> cells) {
        Map<Ledger.Route, Double> halos = new HashMap<>();
        cells.forEach(cell -> cell.volume().halos.forEach((route, bytes) -> halos.merge(route, bytes, Double::sum)));
        return halos.entrySet().stream()
                .map(halo -> new Report.Halo(halo.getKey().from(), halo.getKey().to(), Math.round(halo.getValue())))
                .sorted(comparingLong(halo -> -halo.bytes()))
                .limit(MOST_PAIRS)
                .sorted(Comparator.comparingInt(Report.Halo::from).thenComparingInt(Report.Halo::to))
                .toList();
    }

    private Report.Loop loopAt(Location location, List<Cell> cells) {
        Tally tally = Tally.sum(cells.stream().map(Cell::tally));
        List<Report.Use> uses = uses(cells.stream().collect(Collectors.groupingBy(Cell::variable)))
                .limit(MOST_VARIABLES_OF_A_LOOP)
                .map(Map.Entry::getValue)
                .toList();
        Usage.Site site = analysis.usage().sites.get(location);
        if (site == null) {
            return new Report.Loop(location, "serial code", 0, 0, 1, tally.cost(), uses);
        }
        tally.waited = analysis.trace().isPlainMpi() ? site.waited : tally.waited + site.waited;
        double mean = DoubleStream.of(site.computed).sum() / analysis.threads();
        double most = DoubleStream.of(site.computed).max().orElse(0);
        return new Report.Loop(
                location,
                site.kind,
                LongStream.of(site.runs).max().orElse(0),
                mean / 1e9,
                most == 0 ? 1 : Math.min(mean / most, 1),
                tally.cost(),
                uses);
    }
}

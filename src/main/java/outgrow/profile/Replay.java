package outgrow.profile;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import outgrow.profile.model.Network;
import outgrow.profile.trace.Activity;
import outgrow.profile.trace.Strand;
import outgrow.profile.trace.Trace;

/**
 * Runs the trace again on another network, as Dimemas does. Computing and file access take as long as they did. A send never
 * waits, a receive waits for its message, and a barrier or collective call for its last member. Times are in ns.
 */
final class Replay {
    /** A lock that came sooner than this was on the rank already. */
    private static final long LOCAL_LOCK_NS = 2000;

    /** One thread's progress. */
    static final class Runner {
        final int number;
        final Strand record;
        double clock;

        /** Since the last meeting: computing, by place; time in critical sections, by place; and changes sent. */
        final Map<Long, Double> computed = new HashMap<>();

        double computedInAll;

        private final Map<Long, Double> held = new HashMap<>();
        private double changeBytes;
        private double fetchedBytes;
        private double leftAt;
        private final List<Step> ofCall = new ArrayList<>();
        private final Queue<Step> steps = new ArrayDeque<>();

        private Runner(int number, Strand record) {
            this.number = number;
            this.record = record;
        }
    }

    /** Hears of what the replay finds. */
    interface Observer {
        /** {@code costNs} is what the meeting took in the real run once all had come. */
        default void met(List<Runner> members, long costNs) {}

        default void called(Strand record, double waitedNs) {}
    }

    private sealed interface Step {}

    private record Channel(long communicator, int from, int to, int tag) implements Step {}

    private record Send(Channel channel, double bytes) implements Step {}

    private record Join(long id, int members, double bytes) implements Step {}

    private record Finish(double startedAt) implements Step {}

    private final Trace trace;
    private final Network network;
    private final boolean keepsCosts;
    private final Observer observer;
    private final Deque<Runner> ready = new ArrayDeque<>();
    private final Map<Channel, Queue<Double>> arrivals = new HashMap<>();
    private final Map<Channel, Queue<Runner>> receivers = new LinkedHashMap<>();
    private final NavigableMap<Long, List<Runner>> meetings = new TreeMap<>();

    private Replay(Trace trace, Network network, boolean keepsCosts, Observer observer) {
        this.trace = trace;
        this.network = network;
        this.keepsCosts = keepsCosts;
        this.observer = observer;
    }

    static double onIdealNetwork(Trace trace, Observer observer) {
        return new Replay(trace, Network.IDEAL, false, observer).run();
    }

    /** What Outgrow waited for within one host is its own work, which stays on any network. */
    static double predict(Trace trace, Network network) {
        return new Replay(trace, network, trace.hosts() == 1 && !trace.isPlainMpi(), new Observer() {}).run();
    }

    private double run() {
        List<Runner> runners = new ArrayList<>();
        trace.programThreads().forEach(thread -> runners.add(new Runner(runners.size(), trace.follow(thread))));
        ready.addAll(runners);
        do {
            while (!ready.isEmpty()) {
                advance(ready.remove());
            }
        } while (releaseStranded());
        return runners.stream().mapToDouble(runner -> runner.clock).max().orElse(0);
    }

    /** A trace that is cut short leaves some waiting for ever. Returns whether there was one. */
    private boolean releaseStranded() {
        if (!meetings.isEmpty()) {
            complete(meetings.pollFirstEntry().getValue());
        } else {
            receivers
                    .values()
                    .forEach(waiting -> waiting.forEach(runner -> {
                        runner.steps.remove();
                        ready.add(runner);
                    }));
            receivers.clear();
        }
        return !ready.isEmpty();
    }

    private void advance(Runner runner) {
        while (takeSteps(runner) && runner.record.next()) {
            read(runner, runner.record);
        }
    }

    private void read(Runner runner, Strand record) {
        runner.clock += record.computed;
        if (record.computed > 0 && !trace.isPlainMpi()) {
            runner.computed.merge(record.place, (double) record.computed, Double::sum);
            runner.computedInAll += record.computed;
        }
        switch (record.kind) {
            case FILE_WAIT -> {
                runner.clock += record.waited;
                runner.fetchedBytes = 0;
            }
            case MOVE -> {
                if (Move.arrives(record)) {
                    runner.fetchedBytes += record.count;
                } else {
                    runner.changeBytes += Move.bytesOf(record);
                }
            }
            case PAGE_WAIT -> {
                runner.clock += kept(record.waited)
                        + (runner.fetchedBytes == 0 ? 0 : network.latencyNs() + network.messageNs(runner.fetchedBytes));
                runner.fetchedBytes = 0;
            }
            case LOCK -> {
                runner.held.merge(record.site, (double) record.second, Double::sum);
                runner.clock += kept(record.waited)
                        + (record.waited > LOCAL_LOCK_NS * record.count && trace.rankCount() > 1
                                ? 2 * network.latencyNs()
                                : 0);
            }
            case FORK, BARRIER -> runner.steps.add(new Join(record.second, record.count, runner.changeBytes));
            case SEND ->
                runner.ofCall.add(new Send(
                        new Channel(record.site, record.rank(), record.peer, record.count), (double) record.second));
            case RECEIVE -> runner.ofCall.add(new Channel(record.site, record.peer, record.rank(), record.count));
            case COLLECTIVE -> runner.ofCall.add(new Join(record.site, record.count, (double) record.second));
            case CALL -> {
                runner.steps.addAll(runner.ofCall);
                runner.steps.add(new Finish(runner.clock));
                runner.ofCall.clear();
            }
            default -> {}
        }
    }

    private double kept(long waited) {
        return keepsCosts ? waited : 0;
    }

    /** Returns false if the runner must wait. The step that it waits in stays at the head. */
    private boolean takeSteps(Runner runner) {
        for (; !runner.steps.isEmpty(); runner.steps.remove()) {
            switch (runner.steps.element()) {
                case Send send -> send(send.channel(), runner.clock + network.messageNs(send.bytes()));
                case Finish finish -> observer.called(runner.record, runner.clock - finish.startedAt());
                case Channel channel -> {
                    Double arrival = poll(arrivals, channel);
                    if (arrival == null) {
                        receivers
                                .computeIfAbsent(channel, _ -> new ArrayDeque<>())
                                .add(runner);
                        return false;
                    }
                    runner.clock = Math.max(runner.clock, arrival);
                }
                case Join join -> {
                    List<Runner> members = meetings.computeIfAbsent(join.id(), _ -> new ArrayList<>());
                    members.add(runner);
                    if (members.size() >= join.members()) {
                        meetings.remove(join.id());
                        complete(members);
                    }
                    return false;
                }
            }
        }
        return true;
    }

    private void send(Channel channel, double arrival) {
        arrivals.computeIfAbsent(channel, _ -> new ArrayDeque<>()).add(arrival);
        Runner receiver = poll(receivers, channel);
        if (receiver != null) {
            ready.add(receiver);
        }
    }

    /** Drops a queue that is empty, since a program may use a new tag for each message. */
    private static <T> @Nullable T poll(Map<Channel, Queue<T>> queues, Channel channel) {
        Queue<T> queue = queues.get(channel);
        if (queue != null && queue.size() == 1) {
            queues.remove(channel);
        }
        return queue == null ? null : queue.remove();
    }

    /** It ends no sooner than all could have passed through each critical section, one at a time. */
    private void complete(List<Runner> members) {
        double end = 0;
        double start = 0;
        double bytes = 0;
        long cost = Long.MAX_VALUE;
        BitSet ranks = new BitSet();
        Map<Long, Double> held = new HashMap<>();
        for (Runner member : members) {
            end = Math.max(end, member.clock);
            start = Math.max(start, member.leftAt);
            bytes = Math.max(bytes, ((Join) member.steps.remove()).bytes());
            cost = member.record.waiting == Activity.IDLE ? cost : Math.min(cost, member.record.waited);
            ranks.set(member.record.rank());
            member.held.forEach((site, time) -> held.merge(site, time, Double::sum));
        }
        cost = cost == Long.MAX_VALUE ? 0 : cost;
        for (double time : held.values()) {
            end = Math.max(end, start + time);
        }
        end += kept(cost) + network.collectiveNs(ranks.cardinality(), bytes);
        observer.met(members, cost);
        for (Runner member : members) {
            member.clock = end;
            member.leftAt = end;
            member.changeBytes = 0;
            member.computed.clear();
            member.computedInAll = 0;
            member.held.clear();
            ready.add(member);
        }
    }
}

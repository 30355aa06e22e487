package outgrow.profile.export;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import outgrow.profile.trace.Activity;
import outgrow.profile.trace.Kind;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Location;
import outgrow.profile.trace.Strand;
import outgrow.profile.trace.ThreadTrace;
import outgrow.profile.trace.Trace;

/** One thread's time as named spans that follow each other, and its messages. Times are in ns. */
final class Spans {
    record Region(Activity activity, String name, Location location) {
        @Override
        public String toString() {
            return location.isKnown() ? name + " at " + location : name;
        }
    }

    record Message(boolean sent, int peer, int tag, long bytes) {}

    interface Sink {
        void accept(Region region, long start, long end, List<Message> messages) throws IOException;
    }

    private Spans() {}

    static void of(Trace trace, ThreadTrace thread, Lines lines, Sink sink) throws IOException {
        Map<Long, String> calls = new HashMap<>();
        List<Message> messages = new ArrayList<>();
        for (Strand record = trace.follow(thread); record.next(); ) {
            if (record.kind == Kind.NAME) {
                calls.put(record.first, record.text());
            } else if (record.kind == Kind.SEND || record.kind == Kind.RECEIVE) {
                messages.add(new Message(record.kind == Kind.SEND, record.peer, record.count, record.second));
            }
            long waitStart = record.clock() - record.waited;
            if (record.computed > 0) {
                sink.accept(
                        new Region(record.computing(), record.computing().label(), lines.of(record, record.place)),
                        waitStart - record.computed,
                        waitStart,
                        List.of());
            }
            if (record.waited > 0 && record.waiting != Activity.IDLE) {
                String name =
                        record.kind == Kind.CALL ? calls.getOrDefault(record.site, "MPI") : record.waiting.label();
                sink.accept(
                        new Region(record.waiting, name, lines.of(record, record.framesOr(record.site))),
                        waitStart,
                        record.clock(),
                        messages);
                messages.clear();
            }
        }
    }
}

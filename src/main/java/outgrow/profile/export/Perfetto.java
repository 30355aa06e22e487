package outgrow.profile.export;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.ThreadTrace;
import outgrow.profile.trace.Trace;

/** The JSON form of trace events, which ui.perfetto.dev opens. A rank is a process. */
public final class Perfetto {
    private Perfetto() {}

    public static void write(Trace trace, Lines lines, Path file) throws IOException {
        try (JsonWriter json = new JsonWriter(Files.newBufferedWriter(file))) {
            json.beginObject()
                    .name("displayTimeUnit")
                    .value("ns")
                    .name("traceEvents")
                    .beginArray();
            int id = trace.rankCount();
            for (ThreadTrace thread : trace.programThreads()) {
                int threadId = ++id;
                begin(json, "M", "process_name", thread, threadId)
                        .name("args")
                        .beginObject()
                        .name("name")
                        .value("rank " + thread.rank().number())
                        .endObject()
                        .endObject();
                begin(json, "M", "thread_name", thread, threadId)
                        .name("args")
                        .beginObject()
                        .name("name")
                        .value("thread " + thread.index())
                        .endObject()
                        .endObject();
                Spans.of(trace, thread, lines, (region, start, end, messages) -> {
                    begin(json, "X", region.toString(), thread, threadId)
                            .name("cat")
                            .value(region.activity().label())
                            .name("ts")
                            .value(microseconds(start))
                            .name("dur")
                            .value(microseconds(end - start));
                    if (!messages.isEmpty()) {
                        json.name("args").beginObject().name("messages").beginArray();
                        for (Spans.Message message : messages) {
                            json.value(message.bytes() + " bytes " + (message.sent() ? "to" : "from") + " rank "
                                    + message.peer());
                        }
                        json.endArray().endObject();
                    }
                    json.endObject();
                });
            }
            json.endArray().endObject();
        }
    }

    /** Ids start at 1, since 0 is the idle process. */
    private static JsonWriter begin(JsonWriter json, String phase, String name, ThreadTrace thread, int id)
            throws IOException {
        return json.beginObject()
                .name("ph")
                .value(phase)
                .name("name")
                .value(name)
                .name("pid")
                .value(thread.rank().number() + 1L)
                .name("tid")
                .value(id);
    }

    private static BigDecimal microseconds(long ns) {
        return BigDecimal.valueOf(ns, 3);
    }
}

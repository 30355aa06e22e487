package outgrow.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;

/** An HTML page that needs no other file. A script builds it from JSON, with page.js and Apache ECharts. */
public final class Page {
    private static final String CHARTS = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

    private Page() {}

    /** The script finds the record in the variable {@code data}. */
    public static String of(Record data, String script) throws IOException {
        return """
                <!doctype html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <title>Outgrow</title>
                <style>%s</style>
                <body>
                <noscript>This page needs JavaScript. The JSON file beside it has the same figures.</noscript>
                <script>%s</script>
                <script>
                const data = %s;
                %s
                %s
                </script>
                </html>
                """.formatted(
                        resource(Page.class, "page.css"),
                        resource(Page.class, CHARTS),
                        Json.write(data),
                        resource(Page.class, "page.js"),
                        script);
    }

    public static String resource(Class<?> beside, String name) throws IOException {
        try (InputStream stream = requireNonNull(beside.getResourceAsStream(name), name)) {
            return new String(stream.readAllBytes(), UTF_8);
        }
    }
}

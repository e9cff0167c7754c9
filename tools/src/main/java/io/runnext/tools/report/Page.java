package io.runnext.tools.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** Puts a report, its scripts and its style into one page. */
public final class Page {
    private Page() {}

    /**
     * Users' text appears only in the JSON, where Gson escapes angle brackets so that it cannot end its element. The
     * scripts put it into the page as text.
     */
    public static String render(Report report) throws IOException {
        return resource("page.html")
                .replace("/*STYLE*/", resource("style.css"))
                .replace("/*SCRIPT*/", resource("common.js") + resource("timeline.js") + resource("tables.js"))
                .replace("/*REPORT*/", new Gson().toJson(report)); // last, so that nothing in it is replaced
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}

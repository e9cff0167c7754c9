package io.runnext.internal.diagnostics.http;

import io.runnext.internal.diagnostics.inspect.Dump;
import io.runnext.internal.diagnostics.inspect.Leaks;
import io.runnext.internal.diagnostics.profile.Pprof;
import io.runnext.internal.diagnostics.profile.Profiler;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.trace.Recording;
import io.runnext.internal.trace.Sink;
import java.io.IOException;
import java.time.Duration;

/** What is served under Go's paths. */
record Pages(SchedulerCore scheduler) {
    private static final int MOST_SECONDS = 300;
    private static final String INDEX = """
            <!doctype html>
            <title>runnext</title>
            <h1>runnext</h1>
            <ul>
            <li><a href="/debug/pprof/goroutine?debug=2">Goroutine dump</a>, with lock cycles
            <li><a href="/debug/pprof/goroutineleak?debug=1">Leak report</a>, which runs a full collection
            <li>For <code>go tool pprof</code>: <a href="/debug/pprof/profile">profile</a> (CPU, 30 s),
            <a href="/debug/pprof/block">block</a> (5 s), <a href="/debug/pprof/mutex">mutex</a> (5 s),
            <a href="/debug/pprof/goroutine">goroutine</a>, <a href="/debug/pprof/goroutineleak">goroutineleak</a>
            <li>For <code>runnext report</code> and <code>go tool trace</code>:
            <a href="/debug/pprof/trace">trace</a> (1 s)
            </ul>
            <p>Add <code>?seconds=N</code> to record for 1 to 300 seconds.
            """;

    void serve(Request request, Response response) throws IOException, InterruptedException, Refusal {
        switch (request.path()) {
            case "/", "/debug/pprof", "/debug/pprof/" -> response.page(INDEX);
            case "/debug/pprof/goroutine" -> {
                if (wantsText(request)) response.text(Dump.text());
                else response.write(Pprof.goroutines(Dump.take()));
            }
            case "/debug/pprof/goroutineleak" -> {
                if (wantsText(request)) response.text(Leaks.text(Leaks.collect()));
                else response.write(Pprof.leaks(Leaks.collect()));
            }
            case "/debug/pprof/profile" -> response.write(profile(length(request, 30), Profiler.cpu()));
            case "/debug/pprof/block" -> response.write(profile(length(request, 5), Profiler.block()));
            case "/debug/pprof/mutex" -> response.write(profile(length(request, 5), Profiler.mutex()));
            case "/debug/pprof/trace" -> trace(length(request, 1), response);
            default -> throw new Refusal("404 Not Found", "no such page: /debug/pprof/ lists them");
        }
    }

    private void trace(Duration length, Response response) throws IOException, InterruptedException {
        Recording recording = Recording.start(scheduler, () -> Sink.leavingOpen(response));
        try {
            Thread.sleep(length);
        } finally {
            recording.stop();
        }
    }

    private static boolean wantsText(Request request) throws Refusal {
        if (request.parameters().containsKey("seconds")) {
            throw Refusal.badRequest("this profile shows one moment, and takes no seconds");
        }
        return request.number("debug", 0, 0, 2) > 0;
    }

    private static Duration length(Request request, int byDefault) throws Refusal {
        if (request.number("debug", 0, 0, 2) > 0) throw Refusal.badRequest("this page has no text form");
        return Duration.ofSeconds(request.number("seconds", byDefault, 1, MOST_SECONDS));
    }

    private static byte[] profile(Duration length, Profiler profiler) throws IOException, InterruptedException {
        byte[] profile;
        try {
            Thread.sleep(length);
        } finally {
            profile = profiler.finish();
        }
        return profile;
    }
}

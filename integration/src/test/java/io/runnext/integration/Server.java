package io.runnext.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import example.programs.WithJmxConsole;
import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** An application in a JVM of its own with the agent, and a client for it on the stock scheduler. */
final class Server implements AutoCloseable {
    private final Child child;
    private final HttpClient client;
    private int questions;

    /** One user's requests. */
    interface User {
        void visit(Random random) throws Exception;
    }

    Server(Class<?> mainClass, String libraries, HttpClient.Builder client, String... options) throws IOException {
        this.client = client.version(HttpClient.Version.HTTP_1_1).build();
        child = Command.java(Mode.AGENT)
                .add("-Drunnext.required=true")
                .add((Object[]) options)
                .add("-cp", Jvm.classPath(libraries), WithJmxConsole.class.getName(), mainClass.getName())
                .start();
    }

    /** Waits until the application has announced a port after the given words. */
    URI address(String scheme, String announcement) throws IOException, InterruptedException {
        return URI.create(scheme + "://127.0.0.1:"
                + child.awaitOutput(announcement + " (\\d+)\\D").group(1));
    }

    /** Returns the body of a successful response, which must have been served on one of runnext's carriers. */
    <T> T send(HttpRequest.Builder request, BodyHandler<T> body) throws IOException, InterruptedException {
        HttpResponse<T> response = client.send(request.build(), body);
        if (response.statusCode() != 200) throw new AssertionError(response + "\n" + child.out() + child.err());
        assertThat(response.headers().firstValue("Served-By").orElseThrow()).contains(Jvm.carrier(Mode.AGENT));
        return response.body();
    }

    /**
     * Runs users side by side, each with its own seed. The scheduler's counters must show that they were served by
     * its goroutines, which waited in its poller.
     */
    void load(int users, int visitsEach, User user) throws Exception {
        long goroutines = number(Jvm.SCHEDULER_BEAN, "GoroutinesCreated");
        long networkWaits = number(Jvm.SCHEDULER_BEAN, "NetworkWaits");
        List<Callable<Void>> tasks = new ArrayList<>();
        for (int seed = 0; seed < users; seed++) {
            var random = new Random(seed);
            tasks.add(() -> {
                for (int visit = 0; visit < visitsEach; visit++) user.visit(random);
                return null;
            });
        }
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Void> task : executor.invokeAll(tasks)) task.get();
        }
        // Users share the client's connections, so these bounds are well below one for each user and each visit.
        assertThat(number(Jvm.SCHEDULER_BEAN, "GoroutinesCreated") - goroutines)
                .as("goroutines created")
                .isGreaterThan(users / 10);
        assertThat(number(Jvm.SCHEDULER_BEAN, "NetworkWaits") - networkWaits)
                .as("network waits")
                .isGreaterThan(users / 10);
    }

    /** Reads a numeric attribute of an MBean in the application's JVM. */
    long number(String bean, String attribute) {
        String id = "jmx" + ++questions;
        try {
            var input = child.process().getOutputStream();
            input.write((String.join("\t", id, bean, attribute) + "\n").getBytes(UTF_8));
            input.flush();
            return Long.parseLong(child.awaitOutput(id + "=(.*);").group(1));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException timedOut) {
            throw new AssertionError("no answer about " + attribute, timedOut);
        }
    }

    @Override
    public void close() throws IOException {
        client.shutdownNow();
        child.close();
    }
}

package io.runnext.integration;

import static org.assertj.core.api.Assertions.assertThat;

import example.programs.Recorded;
import example.programs.Waiters;
import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The JDK's own tools see virtual threads that runnext schedules. */
class DiagnosticToolsTest {
    @TempDir
    private Path folder;

    @OnBothSchedulers
    void threadDumpsShowEachWaitingThreadWithItsStateAndStack(Mode mode) throws Exception {
        Path file = folder.resolve("threads.json");
        jcmd(mode, "Thread.dump_to_file", "-format=json", file);

        JsonNode dump = JsonMapper.shared().readTree(file);
        assertWaiting(dump, "sleeper", "TIMED_WAITING", "Thread.sleep");
        assertWaiting(dump, "acceptor", "WAITING", "ServerSocket.accept");
        assertWaiting(dump, "contender", "BLOCKED", "Waiters.lambda");
    }

    @OnBothSchedulers
    void jcmdDescribesTheScheduler(Mode mode) throws Exception {
        assertThat(jcmd(mode, "Thread.vthread_scheduler"))
                .contains("parallelism = 3")
                .contains(mode == Mode.AGENT ? "runnext" : "ForkJoinPool");
    }

    @OnBothSchedulers
    void jcmdDescribesThePollers(Mode mode) throws Exception {
        assertThat(jcmd(mode, "Thread.vthread_pollers"))
                .containsSubsequence("Read I/O pollers", "registered = 1", "Write I/O pollers");
    }

    @OnBothSchedulers
    void flightRecorderSeesAVirtualThreadsWholeLife(Mode mode) throws Exception {
        Path file = folder.resolve("recording.jfr");
        Jvm.program(Command.java(mode), Recorded.class, file).run().successfulOut();

        List<RecordedEvent> events = RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getThread() != null
                        && "recorded".equals(event.getThread().getJavaName()))
                .toList();
        assertThat(events)
                .allMatch(event -> event.getThread().isVirtual())
                .extracting(event -> event.getEventType().getName())
                .contains(
                        "jdk.VirtualThreadStart",
                        "jdk.VirtualThreadPinned",
                        "jdk.ThreadSleep",
                        "jdk.SocketRead",
                        "jdk.VirtualThreadEnd");
        assertThat(events)
                .filteredOn(event -> event.hasField("carrierThread"))
                .allSatisfy(pinned -> assertThat(
                                "@" + pinned.getThread("carrierThread").getJavaName())
                        .startsWith(Jvm.carrier(mode)));
    }

    private static String jcmd(Mode mode, Object... command) throws Exception {
        Command java = Command.java(mode).add("-Djdk.virtualThreadScheduler.parallelism=3");
        try (Child child = Jvm.program(java, Waiters.class).start()) {
            child.awaitOutput("all waiting");
            assertThat(child.out()).contains(Jvm.carrier(mode));
            return Jvm.tool("jcmd", child.process().pid()).add(command).run().successfulOut();
        }
    }

    private static void assertWaiting(JsonNode dump, String name, String state, String frame) {
        assertThat(dump.findParents("tid"))
                .filteredOn(thread -> thread.path("name").asString().equals(name))
                .singleElement()
                .satisfies(thread -> {
                    assertThat(thread.path("virtual").asBoolean()).isTrue();
                    assertThat(thread.path("state").asString()).isEqualTo(state);
                    assertThat(thread.path("stack").toString()).contains(frame);
                });
    }
}

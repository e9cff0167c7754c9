package io.runnext.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.internal.support.Settings;
import io.runnext.testkit.Await;
import io.runnext.testkit.Child;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static final String SUMMARY = "(?m)^SCHED \\d+ms: gomaxprocs=2 idleprocs=\\d threads=\\d+"
            + " spinningthreads=\\d+ idlethreads=\\d+ runqueue=\\d+";

    static void hello() throws InterruptedException {
        Go.run(() -> System.out.print("hello"));
    }

    static void waitOnAChannel() throws InterruptedException {
        Go.go(() -> Channel.unbuffered().receive());
        Go.sleep(Duration.ofHours(1));
    }

    @Test
    void theSchedulerLogHasGosLines() throws Exception {
        var command = Programs.of(Mode.LIBRARY, SettingsTest.class, "waitOnAChannel", "-Drunnext.maxprocs=2")
                .env("RUNNEXT_SCHEDTRACE", 20);
        try (Child brief = command.start();
                Child detailed = command.env("RUNNEXT_SCHEDDETAIL", true).start()) {
            brief.awaitOutput(SUMMARY + " \\[ \\d+ \\d+ ] schedticks=\\[ \\d+ \\d+ ]\nSCHED");
            detailed.awaitOutput(SUMMARY + "\n"
                    + "(  P[01]: status=0 schedtick=\\d+ m=nil runqsize=0 gfreecnt=\\d+ timerslen=0\n){2}"
                    + "(  M\\d+: p=nil curg=nil spinning=false blocked=true\n)+"
                    + "  G1: status=4\\(chan receive\\) m=nil\n");
            assertThat(brief.err()).doesNotContain("status=");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "AGENT, runnext.schedtrace, 1s",
        "AGENT, runnext.scheddetail, 1",
        "AGENT, runnext.http, 65536",
        "AGENT, runnext.cpuprofile, /no/such/folder/cpu.pprof",
        "LIBRARY, runnext.deadlocks, off"
    })
    void aBadSettingStopsTheProgramByName(Mode mode, String name, String value) throws Exception {
        var result = Programs.of(mode, SettingsTest.class, "hello", "-D" + name + "=" + value)
                .run();

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains(name + " must be", value);
    }

    @Test
    void aPortThatIsTakenIsRefusedByName() throws Exception {
        try (var taken = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            var result = Programs.of(Mode.AGENT, SettingsTest.class, "hello", "-Drunnext.http=" + taken.getLocalPort())
                    .run();

            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).startsWith("runnext: runnext.http must be a port that is free");
        }
    }

    static void outliveARefusal() throws Exception {
        assertThatIllegalArgumentException()
                .isThrownBy(SettingsTest::hello)
                .withMessageStartingWith("runnext.cpuprofile");
        Await.until(
                "the server and the trace have ended",
                () -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().matches("runnext-(http|trace)")));
    }

    @Test
    void aRefusedStartLeavesNoServerAndNoTraceRunning() throws Exception {
        Programs.run(
                Mode.LIBRARY,
                SettingsTest.class,
                "outliveARefusal",
                "-Drunnext.http=0",
                "-Drunnext.trace=/dev/null",
                "-Drunnext.cpuprofile=/no/such/folder/cpu");
    }

    @Test
    void aMisspeltSettingGetsOneLineAndEveryRealOneNone() throws Exception {
        List<String> options = new ArrayList<>(List.of("-Drunnext.maxproc=2", "-Drunnext.root=."));
        Pattern use = Pattern.compile("Settings\\.\\w+\\(\\s*\"(runnext\\.[\\w.]+)\"");
        try (var files = Files.walk(Project.root().resolve("core/src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                use.matcher(Files.readString(file)).results().forEach(name -> options.add("-D" + name.group(1) + "="));
            }
        }

        var result = Programs.of(Mode.AGENT, SettingsTest.class, "hello", options.toArray(String[]::new))
                .run();

        assertThat(options).contains("-Drunnext.maxprocs=");
        assertThat(result.successfulOut()).isEqualTo("hello");
        assertThat(result.err().lines())
                .containsExactly("runnext: the system property runnext.maxproc names no setting, and is ignored");
    }

    @Test
    void onlyTheCpuProfileNeedsAnOptionalModuleAndNothingKeepsTheJvmAlive() throws Exception {
        String few = "--limit-modules=java.instrument,java.management";

        assertThat(Programs.run(
                        Mode.AGENT, SettingsTest.class, "hello", few, "-Drunnext.http=0", "-Drunnext.schedtrace=9"))
                .isEqualTo("hello");
        assertThat(Programs.of(Mode.AGENT, SettingsTest.class, "hello", few, "-Drunnext.cpuprofile=/dev/null")
                        .run()
                        .err())
                .startsWith("runnext: runnext.cpuprofile: a CPU profile needs the module jdk.jfr");
    }

    @Test
    void anyTextIsEitherTheNumberThatItSpellsOrRefusedByName() {
        var random = new Random(6);
        String alphabet = "0123456789012345678901234567890123456789-+ .xe_\t\0";
        int accepted = 0;
        for (int i = 0; i < 20_000; i++) {
            var text = new StringBuilder("1");
            random.ints(random.nextInt(12), 0, alphabet.length())
                    .forEach(at -> text.insert(random.nextInt(text.length() + 1), alphabet.charAt(at)));
            System.setProperty("fuzzed.port", text.toString());
            try {
                int port = Settings.integer("fuzzed.port", 0, 65_535).orElseThrow();
                assertThat(port).isBetween(0, 65_535);
                assertThat(new BigInteger(text.toString().strip())).isEqualTo(port);
                accepted++;
            } catch (IllegalArgumentException refused) {
                assertThat(refused).hasMessageStartingWith("fuzzed.port must be a whole number");
            }
        }
        System.clearProperty("fuzzed.port");
        assertThat(accepted).isBetween(1_000, 19_000);
    }
}

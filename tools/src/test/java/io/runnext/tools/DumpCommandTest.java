package io.runnext.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.tools.attach.VirtualMachine;
import io.runnext.Channel;
import io.runnext.Diagnostics;
import io.runnext.Go;
import io.runnext.testkit.Await;
import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DumpCommandTest {
    @ParameterizedTest
    @EnumSource(names = {"LIBRARY", "AGENT"})
    void itDumpsAJvmThatTakesNoAgentsWhileEveryProcessorIsBusy(Mode mode) throws Exception {
        try (Child patient = Command.java(mode)
                .add("-XX:-EnableDynamicAgentLoading", "-Drunnext.maxprocs=1", "-Drunnext.maxthreads=1")
                .main(Patient.class)
                .start()) {
            patient.awaitOutput("ready");

            assertThat(dump(patient).successfulOut())
                    .startsWith("goroutine dump: 71 goroutines")
                    .contains("20 goroutines [chan receive", "40 goroutines [sleep", "Patient.descend")
                    .containsPattern("goroutine 71 \\[(running|syscall)]:"); // a retaken loop has no processor
            VirtualMachine other = VirtualMachine.attach("" + patient.process().pid());
            assertThat(other.getAgentProperties().toString())
                    .as("what other tools see afterwards")
                    .contains("sun.java.command")
                    .doesNotContain("goroutine dump", "jmxremote");
            other.detach();
        }
    }

    @Test
    void itReportsLeaksOrWhyItCannot() throws Exception {
        try (Child patient = Command.java(Mode.LIBRARY).main(Patient.class).start();
                Child deaf = Command.java(Mode.LIBRARY)
                        .add("-XX:+DisableExplicitGC")
                        .main(Patient.class)
                        .start()) {
            patient.awaitOutput("ready");
            deaf.awaitOutput("ready");

            assertThat(dump(patient, "--leaks").successfulOut())
                    .startsWith("leak report: 3 goroutines")
                    .contains("Patient.leak");
            assertThat(dump(deaf, "--leaks").err()).contains("no collection ran");
        }
    }

    @Test
    void aHundredThousandGoroutinesAreOneGroup() throws Exception {
        try (Child crowd = Command.java(Mode.LIBRARY).main(Crowd.class, 100_000).start()) {
            crowd.awaitOutput("ready");

            assertThat(dump(crowd).successfulOut())
                    .contains("\n100000 goroutines [chan receive")
                    .hasSizeLessThan(5_000);
        }
    }

    @Test
    void otherProcessesAreNamedForWhatTheyAreAndLeftRunning() throws Exception {
        try (Child shell = Command.of("cat").start();
                Child plain = Command.java(Mode.STOCK).main(Crowd.class, 0).start()) {
            plain.awaitOutput("ready");

            assertThat(dump(shell).err()).contains("is not a JVM");
            assertThat(dump(plain).err()).contains("has not started a runnext scheduler");
            assertThat(shell.process().isAlive() && plain.process().isAlive()).isTrue();

            shell.process().destroy();
            shell.await();
            assertThat(dump(shell).err()).contains("there is no process");
        }
    }

    private static Child.Result dump(Child target, String... options) {
        var out = new StringWriter();
        var err = new StringWriter();
        String words = "dump " + target.process().pid() + " " + String.join(" ", options);
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(words.strip().split(" "));
        return new Child.Result(status, out.toString(), err.toString());
    }

    static final class Crowd {
        public static void main(String[] arguments) throws Exception {
            int count = Integer.parseInt(arguments[0]);
            if (count > 0) {
                Channel<String> gate = Channel.unbuffered();
                for (int i = 0; i < count; i++) Go.go(gate::receive);
                Await.until("all wait", () -> Diagnostics.metrics().waiting() == count);
            }
            System.out.println("ready");
            System.in.readAllBytes();
        }
    }
}

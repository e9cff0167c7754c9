package io.runnext;

import static io.runnext.Go.call;
import static io.runnext.Go.go;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.testkit.Await;
import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgentTest {
    /** An application that knows nothing of runnext. */
    static void printCarrier() throws Exception {
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            String thread = threads.submit(() -> {
                        Thread.sleep(1);
                        return Thread.currentThread().toString();
                    })
                    .get();
            int parallelism = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class)
                    .getParallelism();
            System.out.println(thread + " of " + parallelism);
        }
    }

    private static Command application(String... options) {
        return Jvm.command(Mode.AGENT, List.of(options), AgentTest.class, "printCarrier");
    }

    @Test
    void schedulesAnUnmodifiedApplicationWithNoOtherFlag() throws Exception {
        Child.Result result = application().env("RUNNEXT_MAXPROCS", 3).run();
        assertThat(result.successfulOut()).contains("@runnext-m-", " of 3");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void aPropertyGoesAheadOfTheEnvironmentAndOfTheJdksSetting() throws Exception {
        Command command = application("-Drunnext.maxprocs=5", "-Djdk.virtualThreadScheduler.parallelism=7");
        assertThat(command.env("RUNNEXT_MAXPROCS", 3).run().successfulOut()).contains(" of 5");
    }

    @Test
    void keepsTheJdksParallelismSetting() throws Exception {
        assertThat(application("-Djdk.virtualThreadScheduler.parallelism=7")
                        .run()
                        .successfulOut())
                .contains("@runnext-m-", " of 7");
    }

    @Test
    void switchedOffItLeavesTheStockSchedulerAndTheLibraryStillWorks() throws Exception {
        Jvm.check(Mode.AGENT, List.of("-Drunnext.enabled=false"), AgentTest.class, "useBothSchedulers");
    }

    static void useBothSchedulers() throws Exception {
        var stock = new CompletableFuture<String>();
        Thread.startVirtualThread(() -> stock.complete(Thread.currentThread().toString()));
        assertThat(stock.get()).contains("@ForkJoinPool");
        assertThat(call(() -> Thread.currentThread().toString())).contains("@runnext-m-");
    }

    @ParameterizedTest
    @CsvSource({"polls=true, 1", "polls=false, 0", "'polls.exclude=org.example, io.runnext.Gorout', 0"})
    void loopsArePreemptedUnlessPollsAreOffOrTheirClassIsExcluded(String setting, int expected) throws Exception {
        Jvm.check(
                Mode.AGENT, List.of("-Drunnext.maxprocs=1", "-Drunnext." + setting), AgentTest.class, "spin", expected);
    }

    static void spin(int preemptible) throws Exception {
        SchedulerCore core = Scheduler.getDefault().core;
        var never = new AtomicBoolean();
        for (int i = 0; i < 3; i++) go(() -> Goroutines.spinUntil(never));
        if (preemptible == 1) {
            Await.until("preemptions", () -> core.machines.totals().preemptions > 10);
        } else {
            Await.until("retakes", () -> core.retakes() >= 2);
            Thread.sleep(200);
            assertThat(core.machines.totals().preemptions).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 0"})
    void socketsUseTheNetpollerUnlessItIsOff(boolean on, int expected) throws Exception {
        Jvm.check(Mode.AGENT, List.of("-Drunnext.netpoll=" + on), AgentTest.class, "waitForASocket", expected);
    }

    static void waitForASocket(int polled) throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(200);
            assertThatThrownBy(() -> call(server::accept)).hasMessage("Accept timed out");
        }
        assertThat(Long.signum(Scheduler.getDefault().core.machines.totals().networkWaits))
                .isEqualTo(polled);
    }

    /** Without the VM's continuations, the JDK's virtual threads are not the ones that runnext knows. */
    private static Child.Result onAnUnknownJvm(boolean required) throws Exception {
        return application("-XX:+UnlockExperimentalVMOptions", "-XX:-VMContinuations", "-Drunnext.required=" + required)
                .run();
    }

    @Test
    void whenItsSelfTestFailsItSaysWhyInOneLineAndTheApplicationRuns() throws Exception {
        Child.Result result = onAnUnknownJvm(false);
        assertThat(result.successfulOut()).startsWith("VirtualThread").doesNotContain("runnext");
        assertThat(result.err())
                .hasLineCount(1)
                .startsWith("runnext: ")
                .contains("continuations", "scheduler stays in place");
    }

    @Test
    void whenRequiredItFailsInsteadOfFallingBack() throws Exception {
        assertRefused(onAnUnknownJvm(true), "runnext.required");
    }

    @ParameterizedTest
    @ValueSource(strings = {"maxprocs=0", "enabled=no", "polls=1", "required=yes"})
    void aBadSettingStopsTheStartWithOneLine(String setting) throws Exception {
        assertRefused(
                application("-Drunnext." + setting).run(), "runnext." + setting.substring(0, setting.indexOf('=')));
    }

    @Test
    void aBadVariableIsNamed() throws Exception {
        assertRefused(application().env("RUNNEXT_MAXTHREADS", "many").run(), "RUNNEXT_MAXTHREADS");
    }

    @Test
    void agentOptionsAreRefused() throws Exception {
        List<String> options = List.of("-javaagent:" + Project.jar() + "=maxprocs=2");
        assertRefused(
                Jvm.command(Mode.STOCK, options, AgentTest.class, "printCarrier")
                        .run(),
                "takes no options");
    }

    private static void assertRefused(Child.Result result, String cause) {
        assertThat(result.status()).isOne();
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).startsWith("runnext: ").contains(cause);
    }
}

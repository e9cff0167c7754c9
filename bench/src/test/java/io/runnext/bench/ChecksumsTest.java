package io.runnext.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.runnext.bench.http.Client;
import io.runnext.bench.http.FixedRateClient;
import io.runnext.bench.http.Wrk;
import io.runnext.bench.plan.Parameters;
import io.runnext.bench.plan.Side;
import io.runnext.bench.plan.Size;
import io.runnext.bench.plan.Workload;
import io.runnext.bench.run.Launcher;
import io.runnext.bench.run.Programs;
import io.runnext.bench.toolkit.Toolkit;
import io.runnext.bench.workload.Iterations;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every side does the same work: at a tiny size, each gives the checksums that Jox on stock threads gives. */
class ChecksumsTest {
    /** Odd sizes, so that trees are ragged and buffers fill. */
    private static final String TINY =
            "procs=2 goroutines=13 leaves=137 fanout=4 trips=7 laps=5 items=50 jobs=50 buffer=3"
                    + " requests=20 pairs=5 locks=50 sleeps=3 connections=4 tasks=5 millis=5 percent=10 patience=100"
                    + " lines=301 batch=7 clients=5 shards=3 keys=4 watch=9 vertices=211 degree=3 chunk=5";

    private static List<String> expected;

    /** Runs every workload in one JVM, because a JVM for each would take minutes. */
    static final class AllWorkloads {
        private AllWorkloads() {}

        public static void main(String[] arguments) {
            Side side = Side.valueOf(arguments[0]);
            Toolkit<?, ?> kit = Toolkit.of(side, 2);
            for (Workload workload : workloadsOf(side)) {
                new Iterations(workload, kit, tiny(workload))
                        .run(sample -> System.out.println(workload + " " + sample.checksum()));
            }
        }
    }

    /** Jox runs them all here, to be the reference. */
    private static List<Workload> workloadsOf(Side side) {
        return Arrays.stream(Workload.values())
                .filter(workload -> !workload.isService() && (side == Side.JOX || workload.runsOn(side)))
                .toList();
    }

    private static Parameters tiny(Workload workload) {
        return Parameters.of(workload, Size.SMALL).with(Parameters.parse(List.of(TINY.split(" "))));
    }

    private static List<String> checksumsOf(Side side) throws Exception {
        return Command.java(Mode.STOCK)
                .add(side.jvmOptions(Project.jar()).toArray())
                .add("--enable-native-access=ALL-UNNAMED")
                .main(AllWorkloads.class, side.name())
                .run()
                .successfulOut()
                .lines()
                .toList();
    }

    private static Launcher launcher(Map<Workload, Client> clients) {
        return new Launcher(Project.root(), List.of(), Duration.ofSeconds(60), clients);
    }

    private static void require(boolean present, String program) {
        assumeTrue(present || Project.isCi(), program + " is not on the PATH");
        assertThat(present).as("%s is on the PATH", program).isTrue();
    }

    private static void requireGo() throws Exception {
        require(Programs.buildGoSide(Project.root()).isPresent(), "Go 1.26");
    }

    @BeforeAll
    static void runTheReference() throws Exception {
        expected = checksumsOf(Side.JOX);
    }

    @Test
    void checksumsAreWhatArithmeticPredicts() {
        assertThat(expected)
                .contains("spawn " + 13 * 14 / 2, "tree " + 136 * 137 / 2, "ring " + 13 * 5, "select " + 200 * 201 / 2);
    }

    @ParameterizedTest
    @EnumSource(
            names = {"GO", "JOX"},
            mode = EnumSource.Mode.EXCLUDE)
    void javaSidesAgree(Side side) throws Exception {
        assertThat(checksumsOf(side)).hasSameSizeAs(workloadsOf(side)).isSubsetOf(expected);
    }

    @Test
    void goAgrees() throws Exception {
        requireGo();
        var checksums = new ArrayList<String>();
        for (Workload workload : workloadsOf(Side.GO)) {
            checksums.add(workload + " "
                    + launcher(Map.of())
                            .measure(workload, Side.GO, tiny(workload))
                            .checksum());
        }

        assertThat(checksums).isEqualTo(expected);
    }

    @Test
    void servicesAgreeUnderTheFixedRateClient() throws Exception {
        assertServicesAgree(Workload.MIXED, new FixedRateClient());
    }

    @Test
    void servicesAgreeUnderWrk() throws Exception {
        var wrk = Programs.find("wrk");
        require(wrk.isPresent(), "wrk");

        assertServicesAgree(
                Workload.HTTP, new Wrk(wrk.orElseThrow(), Project.root().resolve("bench/summary.lua")));
    }

    private static void assertServicesAgree(Workload workload, Client client) throws Exception {
        Launcher launcher = launcher(Map.of(workload, client));
        long stock = launcher.measure(workload, Side.JDK, tiny(workload)).checksum();

        assertThat(launcher.measure(workload, Side.AGENT, tiny(workload)).checksum())
                .isEqualTo(stock);
        requireGo();
        assertThat(launcher.measure(workload, Side.GO, tiny(workload)).checksum())
                .isEqualTo(stock);
    }
}

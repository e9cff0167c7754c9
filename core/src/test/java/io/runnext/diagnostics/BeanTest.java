package io.runnext.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.Go;
import io.runnext.SchedulerMXBean;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.lang.management.ManagementFactory;
import java.util.logging.LogManager;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BeanTest {
    @ParameterizedTest
    @CsvSource({
        "AGENT, true, late, true 2",
        "AGENT, false, early, false 1",
        "LIBRARY, true, late, false 1",
        "LIBRARY, true, early, false 1"
    })
    void theBeanIsThereAtOnceAndTheApplicationStillChoosesItsLogManager(
            Mode mode, boolean enabled, String server, String expected) throws Exception {
        var result = Command.java(mode)
                .add("-Drunnext.enabled=" + enabled)
                .main(Program.class, server)
                .run();

        assertThat(result.successfulOut().strip()).isEqualTo(expected + " OwnManager, private server false");
        assertThat(result.err()).isEmpty();
    }

    public static final class OwnManager extends LogManager {}

    static final class Program {
        public static void main(String[] arguments) throws Exception {
            boolean late = arguments[0].equals("late");
            if (late) Go.run(() -> {});
            System.setProperty("java.util.logging.manager", OwnManager.class.getName());
            var own = MBeanServerFactory.createMBeanServer();
            var server = ManagementFactory.getPlatformMBeanServer();
            if (!late) Go.run(() -> {});
            Thread.ofVirtual().start(() -> {}).join();

            var name = new ObjectName(SchedulerMXBean.NAME);
            System.out.println(
                    server.getAttribute(name, "Active") + " " + server.getAttribute(name, "GoroutinesCreated")
                            + " " + LogManager.getLogManager().getClass().getSimpleName() + ", private server "
                            + own.isRegistered(name));
        }
    }
}

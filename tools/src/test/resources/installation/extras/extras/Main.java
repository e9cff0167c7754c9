package extras;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.runnext.Go;
import io.runnext.junit.SimulationTest;
import io.runnext.micrometer.SchedulerMeters;
import java.io.PrintWriter;
import java.time.Duration;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Runs its own simulation test, and reads a meter. */
public class Main {
    @SimulationTest(seeds = 3)
    void aDayPasses() throws InterruptedException {
        Go.sleep(Duration.ofDays(1));
        System.out.println("a day passed");
    }

    public static void main(String[] arguments) throws Exception {
        var listener = new SummaryGeneratingListener();
        var request = LauncherDiscoveryRequestBuilder.request().selectors(DiscoverySelectors.selectClass(Main.class));
        LauncherFactory.create().execute(request.build(), listener);
        listener.getSummary().printFailuresTo(new PrintWriter(System.out, true));

        var registry = new SimpleMeterRegistry();
        Go.run(() -> {});
        new SchedulerMeters().bindTo(registry);
        System.out.println("spawns " + registry.get("runnext.spawns").functionCounter().count());
    }
}

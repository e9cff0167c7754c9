package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import com.sun.management.UnixOperatingSystemMXBean;
import io.runnext.Diagnostics;
import io.runnext.SchedulerMetrics;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Samples what the process holds between rounds, and checks that it does not grow. */
final class Soak {
    private static final int SAMPLES = 30;

    /** The slack covers what is bounded but fills slowly: idle workers, spare machines and the compiler's data. */
    private enum Resource {
        HEAP_KILOBYTES(4096),
        THREADS(16),
        DESCRIPTORS(4);

        final long slack;

        Resource(long slack) {
            this.slack = slack;
        }

        long measure() {
            return switch (this) {
                case HEAP_KILOBYTES ->
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024;
                case THREADS ->
                    ManagementFactory.getThreadMXBean().getThreadCount()
                            - Diagnostics.metrics().idleThreads();
                case DESCRIPTORS ->
                    ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
                            .getOpenFileDescriptorCount();
            };
        }
    }

    private final long period;
    private final List<Map<Resource, Long>> samples = new ArrayList<>();
    private long due = System.nanoTime();

    Soak(Duration length) {
        period = length.toNanos() / SAMPLES;
    }

    void sampleIfDue() {
        if (System.nanoTime() < due) return;
        due += period;
        System.gc();
        var sample = new EnumMap<Resource, Long>(Resource.class);
        for (Resource resource : Resource.values()) sample.put(resource, resource.measure());
        samples.add(sample);
        SchedulerMetrics metrics = Diagnostics.metrics();
        System.out.println("soak: " + sample + ", and " + metrics.idleThreads() + " sleeping machines");
        check(metrics.threads() < 256, "the default scheduler keeps %d machines", metrics.threads());
    }

    /** The first third is warm-up. A leak raises the floor, so the lowest samples of the other two are compared. */
    void checkFlat() {
        int third = samples.size() / 3;
        check(third > 0, "the soak was too short to judge");
        for (Resource resource : Resource.values()) {
            long before = lowest(resource, samples.subList(third, 2 * third));
            long after = lowest(resource, samples.subList(2 * third, samples.size()));
            check(after <= before + resource.slack, "%s grew from %d to %d", resource, before, after);
        }
    }

    private static long lowest(Resource resource, List<Map<Resource, Long>> part) {
        return part.stream()
                .mapToLong(sample -> sample.getOrDefault(resource, 0L))
                .min()
                .orElseThrow();
    }
}

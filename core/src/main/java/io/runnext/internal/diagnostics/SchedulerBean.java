package io.runnext.internal.diagnostics;

import io.runnext.SchedulerMXBean;
import io.runnext.internal.diagnostics.inspect.Census;
import io.runnext.internal.jdk.PlatformServer;
import io.runnext.internal.scheduler.Counters;
import io.runnext.internal.scheduler.LatencyHistogram;
import io.runnext.internal.scheduler.Processor;
import io.runnext.internal.scheduler.SchedulerCore;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** The one MXBean. Start-up writes its fields, and JMX's threads read them. */
public final class SchedulerBean implements SchedulerMXBean, Consumer<MBeanServer> {
    private static final SchedulerBean INSTANCE = new SchedulerBean();

    private final AtomicBoolean published = new AtomicBoolean();
    private volatile @Nullable SchedulerCore scheduler;
    private volatile boolean active;

    private SchedulerBean() {}

    /** For the agent: says whether runnext has become the JVM's scheduler. */
    public static void publish(boolean active) {
        INSTANCE.active = active;
        INSTANCE.registerOnce();
    }

    static void publish(SchedulerCore byDefault) {
        INSTANCE.scheduler = byDefault;
        INSTANCE.registerOnce();
    }

    private void registerOnce() {
        if (published.getAndSet(true)) return;
        try {
            PlatformServer.whenCreated(this);
        } catch (NoSuchFieldException | LinkageError e) {
            warn(e);
        }
    }

    @Override
    public void accept(MBeanServer server) {
        try {
            server.registerMBean(this, new ObjectName(NAME));
        } catch (JMException e) {
            warn(e); // another copy of runnext was first
        }
    }

    private static void warn(Throwable cause) {
        System.err.println("runnext: the MXBean " + NAME + " is not registered: " + cause);
    }

    @Override
    public boolean isActive() {
        return active;
    }

    @Override
    public long getGoroutinesCreated() {
        return totals().created();
    }

    @Override
    public long getNetworkWaits() {
        return totals().networkWaits;
    }

    @Override
    public long getGoroutines() {
        return read(0L, core -> core.machines.liveCount(true));
    }

    @Override
    public long getGoroutinesRunning() {
        return census().running();
    }

    @Override
    public long getGoroutinesRunnable() {
        return census().runnable();
    }

    @Override
    public long getGoroutinesWaiting() {
        return census().waiting();
    }

    @Override
    public long getGoroutinesInSyscall() {
        return census().inSyscall();
    }

    @Override
    public Map<String, Long> getWaitingByReason() {
        return census().waitingByReason();
    }

    @Override
    public int getProcessors() {
        return read(0, SchedulerCore::maxProcs);
    }

    @Override
    public int getIdleProcessors() {
        return read(0, SchedulerCore::idleProcessorCount);
    }

    @Override
    public int getThreads() {
        return read(0, core -> core.machines.count());
    }

    @Override
    public int getIdleThreads() {
        return read(0, SchedulerCore::sleepingMachineCount);
    }

    @Override
    public int getGlobalQueueLength() {
        return read(0, SchedulerCore::sharedQueueLength);
    }

    @Override
    public int[] getLocalQueueLengths() {
        return read(
                new int[0],
                core -> core.processors().stream()
                        .mapToInt(Processor::queueLength)
                        .toArray());
    }

    @Override
    public long getSteals() {
        return totals().steals;
    }

    @Override
    public long getPreemptions() {
        return totals().preemptions;
    }

    @Override
    public long getHandOffs() {
        return totals().handOffs;
    }

    @Override
    public long getRetakes() {
        return read(0L, SchedulerCore::retakes);
    }

    @Override
    public long[] getLatencyCounts() {
        return IntStream.range(0, LatencyHistogram.BUCKETS)
                .mapToLong(totals().latencies::count)
                .toArray();
    }

    @Override
    public long[] getLatencyBoundsNanos() {
        return IntStream.range(0, LatencyHistogram.BUCKETS)
                .mapToLong(LatencyHistogram::upperBoundNanos)
                .toArray();
    }

    private Census census() {
        return read(new Census(0, 0, 0, Map.of()), Census::take);
    }

    private Counters totals() {
        return read(new Counters(), core -> core.machines.totals());
    }

    private <T> T read(T beforeStart, Function<SchedulerCore, T> reading) {
        SchedulerCore current = scheduler;
        return current == null ? beforeStart : reading.apply(current);
    }
}

package io.runnext.internal.diagnostics;

import io.runnext.SchedulerMXBean;
import io.runnext.internal.jdk.PlatformServer;
import io.runnext.internal.scheduler.Counters;
import io.runnext.internal.scheduler.SchedulerCore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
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
        Counters totals = totals();
        return totals.spawned + totals.threadsStarted;
    }

    @Override
    public long getNetworkWaits() {
        return totals().networkWaits;
    }

    private Counters totals() {
        SchedulerCore current = scheduler;
        return current == null ? new Counters() : current.machines.totals();
    }
}

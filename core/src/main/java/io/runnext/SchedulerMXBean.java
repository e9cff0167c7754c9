package io.runnext;

/**
 * The default scheduler, for JMX. It is in the platform MBean server as {@value #NAME} once the agent has loaded or the
 * default scheduler has started. Until that scheduler starts, every number is zero.
 */
public interface SchedulerMXBean {
    /** The bean's object name. */
    String NAME = "io.runnext:type=Scheduler";

    /** Whether runnext schedules all of the JVM's virtual threads: false without the agent, or if that stood back. */
    boolean isActive();

    /** Goroutines created so far, virtual threads included. */
    long getGoroutinesCreated();

    /** Socket waits that runnext's poller has served so far. */
    long getNetworkWaits();
}

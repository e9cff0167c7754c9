package io.runnext;

import java.util.Map;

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

    /** Goroutines that have not ended, virtual threads included. */
    long getGoroutines();

    /** Goroutines on a processor. */
    long getGoroutinesRunning();

    /** Goroutines that wait only for a processor. */
    long getGoroutinesRunnable();

    /** Goroutines that wait for another goroutine, a timer or a socket. */
    long getGoroutinesWaiting();

    /** Goroutines on a thread without a processor: in a blocking call, or computing after a retake. */
    long getGoroutinesInSyscall();

    /** The waiting goroutines by reason, such as {@code chan receive}. */
    Map<String, Long> getWaitingByReason();

    /** How many goroutines can run at once. */
    int getProcessors();

    /** Processors that no thread holds. */
    int getIdleProcessors();

    /** Platform threads that carry goroutines, or sleep until they can. */
    int getThreads();

    /** Those of the threads that sleep. */
    int getIdleThreads();

    /** Runnable goroutines that are in no processor's queue. */
    int getGlobalQueueLength();

    /** The length of each processor's queue, without the goroutine that it runs next. */
    int[] getLocalQueueLengths();

    /** How often a processor has taken work from another's queue. */
    long getSteals();

    /** How often a goroutine has yielded because the scheduler asked. */
    long getPreemptions();

    /** How often {@link Go#blocking} has passed a processor on. */
    long getHandOffs();

    /** How often the scheduler has taken a processor from a goroutine that blocked or would not yield. */
    long getRetakes();

    /** Sampled waits for a processor: how many were under each of {@link #getLatencyBoundsNanos} and no lower one. */
    long[] getLatencyCounts();

    /** The bounds of the histogram's buckets, which never change. */
    long[] getLatencyBoundsNanos();
}

package io.runnext.internal.scheduler;

/** What a goroutine is doing. */
public enum GoroutineState {
    RUNNABLE,
    RUNNING,
    /** On a machine without a processor: in a blocking call, or computing after a retake. */
    SYSCALL,
    WAITING,
    PREEMPTED,
    DEAD
}

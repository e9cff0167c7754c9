package io.runnext.internal.trace;

/** The timed events of Go's format that runnext writes. Each is its code, a time delta and its arguments. */
public enum EventType {
    /** The number of processors, a stack. */
    PROCESSOR_COUNT(9, 2),
    /** Processor, its sequence number. */
    PROCESSOR_START(10, 2),
    PROCESSOR_STOP(11, 0),
    /** Processor, its sequence number, the machine that loses it. */
    PROCESSOR_STEAL(12, 3),
    /** Processor, status. */
    PROCESSOR_STATUS(13, 2),
    /** Goroutine, its first stack, the creator's stack. */
    CREATE(14, 3),
    /** Goroutine, its sequence number. */
    START(16, 2),
    DESTROY(17, 0),
    /** Reason, stack. The goroutine stays runnable. */
    STOP(19, 2),
    /** Reason, stack. */
    BLOCK(20, 2),
    /** Goroutine, its sequence number, the waker's stack. */
    UNBLOCK(21, 3),
    /** The processor's sequence number, stack. */
    SYSCALL_BEGIN(22, 2),
    SYSCALL_END_BLOCKED(24, 0),
    /** The running goroutine's name. */
    LABEL(39, 1),
    /** Task, key, value, stack. */
    LOG(44, 4),
    /** Goroutine, machine, status, stack. */
    GOROUTINE_STATUS(48, 4);

    private final int code;
    private final int arguments;

    EventType(int code, int arguments) {
        this.code = code;
        this.arguments = arguments;
    }

    /** The event's first byte. */
    public int code() {
        return code;
    }

    /** How many numbers follow the time delta. */
    public int arguments() {
        return arguments;
    }
}

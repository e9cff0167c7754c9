package io.runnext.internal.trace;

/**
 * The numbers of Go 1.26's execution trace format, and runnext's conventions within it. Stored traces must open in
 * every later release, so none of them may change.
 *
 * <p>A file is the header and a series of generations. A generation is a series of batches and a closing byte, and
 * can be read alone: it has its own strings and stacks, and opens with the status of every goroutine and processor.
 */
public final class TraceFormat {
    public static final String HEADER = "go 1.26 trace\0\0\0";

    /** Opens a batch; generation, machine, base time and length follow. */
    public static final int BATCH = 1;

    public static final int STACKS = 2;
    public static final int STACK = 3;
    public static final int STRINGS = 4;
    public static final int STRING = 5;
    public static final int SAMPLES = 6;
    public static final int SAMPLE = 7;
    public static final int FREQUENCY = 8;
    public static final int SYNC = 50;
    public static final int CLOCK_SNAPSHOT = 51;
    public static final int END_OF_GENERATION = 52;

    public static final int MAX_BATCH_BYTES = 64 * 1024;
    public static final int MAX_STRING_BYTES = 1024;
    public static final int MAX_FRAMES = 128;

    public static final int PROCESSOR_RUNNING = 1;
    public static final int PROCESSOR_IDLE = 2;

    public static final int RUNNABLE = 1;
    public static final int RUNNING = 2;
    public static final int IN_SYSCALL = 3;
    public static final int WAITING = 4;

    /** No machine, or no processor. */
    public static final long NOBODY = -1;

    /** Times are nanoseconds, and rise strictly from one event to the next across all machines. */
    public static final long TICKS_PER_SECOND = 1_000_000_000;

    /**
     * A processor that does not exist. Go lets only the holder of a processor create, block or end a goroutine. Here
     * any thread creates them, and a retaken one blocks without a processor. Such events take place on this one.
     */
    public static final int CLERK_PROCESSOR = 999_999;

    /** The machine that holds {@link #CLERK_PROCESSOR}. */
    public static final long CLERK_MACHINE = 1L << 40;

    /** The goroutine that exists for an instant whenever an event needs one. */
    public static final long CLERK_GOROUTINE = 1L << 52;

    /** The key of a log event whose value says for how many nanoseconds before it nothing was recorded. */
    public static final String GAP_KEY = "runnext.gap";

    /** The reason of a stop that the goroutine did not ask for. */
    public static final String PREEMPTED = "preempted";

    private TraceFormat() {}
}

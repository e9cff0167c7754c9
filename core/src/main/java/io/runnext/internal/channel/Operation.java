package io.runnext.internal.channel;

import org.jspecify.annotations.Nullable;

/** One case of a select, as the {@link Selector} sees it. It is immutable, so selects can share it. */
public abstract class Operation {
    /** Kinds. They are numbers so that the class which users see does not name an internal type. */
    protected static final byte DISABLED = 0;

    protected static final byte RECEIVE = 1;
    protected static final byte SEND = 2;
    protected static final byte OTHERWISE = 3;
    protected static final byte TIMED = 4;

    protected final byte kind;
    protected final @Nullable Conduit conduit;

    /** The value to send, or whatever tells a timed case its time. */
    protected final @Nullable Object operand;

    protected Operation(byte kind, @Nullable Conduit conduit, @Nullable Object operand) {
        this.kind = kind;
        this.conduit = conduit;
        this.operand = operand;
    }

    /** For a timed case: how long from now it becomes ready. */
    protected abstract long nanosLeft();

    /** Runs the handler of the chosen case. {@code received} is null unless a value was received. */
    protected abstract @Nullable Object complete(@Nullable Object received, boolean closed) throws Exception;
}

package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.ThreadContext;
import org.jspecify.annotations.Nullable;

/** A goroutine that has not started. It is only this small object until a {@link Worker} runs it. */
public abstract non-sealed class Goroutine extends Task {
    /** What it inherits from the thread that made it. */
    final @Nullable Object context = ThreadContext.capture();

    /** The goroutine's work. What it throws goes to the uncaught-exception handler. */
    protected abstract void run() throws Throwable;

    /** The user's function, whose class names the goroutine in diagnostics. */
    public abstract Object body();
}

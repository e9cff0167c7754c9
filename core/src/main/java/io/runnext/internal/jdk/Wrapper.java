package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;

import java.util.Map;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * A class whose objects only carry a user's function: a virtual thread, an executor's task, or one of our adapters.
 * Looking through them lets diagnostics name a goroutine after the function. Nothing here takes a lock.
 */
public final class Wrapper {
    private static final String CONTINUATION = "java.lang.VirtualThread$VThreadContinuation";
    private static final String CONCURRENT = "java.util.concurrent.";
    private static final Map<String, String> FIELDS = Map.ofEntries(
            Map.entry("java.lang.VirtualThread", "cont"),
            Map.entry(CONTINUATION + "$1", "val$task"),
            Map.entry(CONCURRENT + "ThreadPerTaskExecutor$TaskRunner", "task"),
            Map.entry(CONCURRENT + "Executors$RunnableAdapter", "task"),
            Map.entry(CONCURRENT + "CompletableFuture$AsyncRun", "fn"),
            Map.entry(CONCURRENT + "CompletableFuture$AsyncSupply", "fn"));

    private final long offset;

    private Wrapper(long offset) {
        this.offset = offset;
    }

    /** Returns null if the class is not known to be a wrapper. */
    public static @Nullable Wrapper of(Class<?> type) {
        String name = type.getName();
        if (name.equals(CONTINUATION)) return at(type.getSuperclass(), "target");
        if (name.equals(CONCURRENT + "ThreadPerTaskExecutor$ThreadBoundFuture"))
            return at(FutureTask.class, "callable");
        // These two classes' lambdas capture one thing, which is the function that they adapt.
        if (name.startsWith("io.runnext.Case$$Lambda") || name.startsWith("io.runnext.Scheduler$$Lambda")) {
            return at(type, "arg$1");
        }
        String field = FIELDS.get(name);
        return field == null ? null : at(type, field);
    }

    private static @Nullable Wrapper at(Class<?> owner, String field) {
        try {
            return new Wrapper(Internals.offset(owner, field));
        } catch (InternalError renamed) {
            return null; // the goroutine is then named after the wrapper
        }
    }

    /** The object must be of this wrapper's class. */
    public @Nullable Object contentOf(Object wrapper) {
        return UNSAFE.getReference(wrapper, offset);
    }
}

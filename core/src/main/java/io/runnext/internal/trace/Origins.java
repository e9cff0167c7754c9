package io.runnext.internal.trace;

import io.runnext.internal.jdk.Wrapper;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the places where goroutines are started. A goroutine's function has a class of its own for each lambda in the
 * source, so the creator's stack is taken only once for each class.
 *
 * <p><b>Ownership.</b> Any thread fills an empty slot, by CAS; a slot never changes again. Only the trace's thread uses
 * {@code stack}.
 */
final class Origins {
    /** The number of whatever finds no room. */
    static final int UNKNOWN = 4096;

    private static final int PROBES = 16;
    private static final int DEEPEST_WRAPPING = 8;

    private static final class Origin {
        final Class<?> type;
        final @Nullable Wrapper wrapper;
        final Throwable firstCreation = new Throwable();

        @Nullable
        Stack stack;

        Origin(Class<?> type) {
            this.type = type;
            this.wrapper = Wrapper.of(type);
        }
    }

    private final AtomicReferenceArray<@Nullable Origin> slots = new AtomicReferenceArray<>(UNKNOWN);

    Origins() {
        numberOf(this); // links what the first call needs, here and not in a pinned goroutine
    }

    /** On the creator of a goroutine, with its function or its thread. */
    int numberOf(Object body) {
        for (int depth = 0; ; depth++) {
            int number = slotOf(body.getClass());
            Origin origin = number == UNKNOWN ? null : slots.get(number);
            Object content = origin == null || origin.wrapper == null ? null : origin.wrapper.contentOf(body);
            if (content == null || depth == DEEPEST_WRAPPING) return number;
            body = content;
        }
    }

    private int slotOf(Class<?> type) {
        for (int probe = 0; probe < PROBES; probe++) {
            int slot = (type.hashCode() + probe) & (UNKNOWN - 1);
            Origin origin = slots.get(slot);
            if (origin == null) origin = fill(slot, type);
            if (origin != null && origin.type == type) return slot;
        }
        return UNKNOWN;
    }

    private @Nullable Origin fill(int slot, Class<?> type) {
        try {
            slots.compareAndSet(slot, null, new Origin(type));
        } catch (OutOfMemoryError | StackOverflowError _) {
            // The goroutine must start all the same.
        }
        return slots.get(slot);
    }

    /** The origin as a stack of one frame. */
    Stack stackOf(int number) {
        Origin origin = number == UNKNOWN ? null : slots.get(number);
        if (origin == null) return Stack.NONE;
        if (origin.stack == null) origin.stack = new Stack(List.of(frameOf(origin)));
        return origin.stack;
    }

    /** A lambda has no name or line, so the line that first started it stands in, if that is in the same class. */
    private static StackTraceElement frameOf(Origin origin) {
        String name = origin.type.getName();
        int lambda = name.indexOf("$$Lambda");
        if (lambda < 0) return new StackTraceElement(name, "run", null, 0);
        String host = name.substring(0, lambda);
        return Arrays.stream(origin.firstCreation.getStackTrace())
                .filter(frame -> frame.getClassName().equals(host))
                .findFirst()
                .orElse(new StackTraceElement(host, "lambda", null, 0));
    }
}

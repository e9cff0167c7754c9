package io.runnext.internal.trace;

import java.util.List;
import java.util.stream.Stream;

/** Frames, innermost first. In a trace, the outermost one says where the goroutine was started, if that is known. */
public final class Stack {
    /** No stack was taken. */
    public static final Stack NONE = new Stack(List.of());

    private final List<StackTraceElement> frames;
    private final int hash; // every event with a stack looks it up

    /** Keeps the innermost frames and the outermost one, if there are more than the format allows. */
    public Stack(List<StackTraceElement> frames) {
        StackTraceElement[] kept = frames.stream().limit(TraceFormat.MAX_FRAMES).toArray(StackTraceElement[]::new);
        if (kept.length > 0) kept[kept.length - 1] = frames.getLast();
        this.frames = List.of(kept);
        this.hash = this.frames.hashCode();
    }

    List<StackTraceElement> frames() {
        return frames;
    }

    boolean isEmpty() {
        return frames.isEmpty();
    }

    /** The outermost frame alone. */
    Stack outermost() {
        return frames.isEmpty() ? NONE : new Stack(List.of(frames.getLast()));
    }

    /** This stack, ending in the goroutine's origin if both are known. */
    Stack under(Stack origin) {
        if (frames.isEmpty() || origin.frames.isEmpty()) return this;
        StackTraceElement root = origin.frames.getLast();
        if (root.equals(frames.getLast())) return this;
        return new Stack(Stream.concat(frames.stream(), Stream.of(root)).toList());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Stack stack && frames.equals(stack.frames);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}

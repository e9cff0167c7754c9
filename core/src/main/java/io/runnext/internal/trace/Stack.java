package io.runnext.internal.trace;

import java.util.List;

/** Frames, innermost first. The outermost one says where the goroutine was started. */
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

    @Override
    public boolean equals(Object other) {
        return other instanceof Stack stack && frames.equals(stack.frames);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}

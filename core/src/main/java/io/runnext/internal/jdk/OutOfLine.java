package io.runnext.internal.jdk;

import java.util.function.BiFunction;
import jdk.internal.vm.annotation.DontInline;

/** Keeps a function's code out of its callers, so that they stay small enough to be inlined themselves. */
public final class OutOfLine implements BiFunction<Object, Object, Object> {
    private final BiFunction<Object, Object, Object> function;

    @SuppressWarnings("UnusedMethod") // copies are filled in without it
    private OutOfLine(BiFunction<Object, Object, Object> function) {
        this.function = function;
    }

    /** The result belongs in a constant. */
    @SuppressWarnings("unchecked") // it only passes its arguments on
    public static <A, B, R> BiFunction<A, B, R> of(BiFunction<A, B, R> function) {
        Object copy = Annotated.copyOf(OutOfLine.class);
        Internals.UNSAFE.putReference(copy, Internals.offset(copy.getClass(), "function"), function);
        return (BiFunction<A, B, R>) copy;
    }

    @Override
    @DontInline
    public Object apply(Object first, Object second) {
        return function.apply(first, second);
    }
}

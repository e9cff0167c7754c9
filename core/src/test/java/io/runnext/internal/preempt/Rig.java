package io.runnext.internal.preempt;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** A hook and sites of a test's own, with no agent and no scheduler. */
final class Rig {
    private static final AtomicInteger HOOKS = new AtomicInteger();

    final AtomicInteger polls = new AtomicInteger();
    final AtomicInteger demand = new AtomicInteger(1);
    final Sites sites;
    /** What an armed site calls in the scheduler's place. */
    volatile BooleanSupplier onPoll = () -> false;

    Rig() {
        MethodHandle poll = handle(() -> {
            polls.incrementAndGet();
            return onPoll.getAsBoolean();
        });
        try {
            sites = new Sites("java.lang.TestLoopPolls" + HOOKS.incrementAndGet(), demand, poll);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("cannot define the hook", failure);
        }
        polls.set(0);
    }

    static MethodHandle handle(BooleanSupplier poll) {
        try {
            return MethodHandles.publicLookup()
                    .findVirtual(BooleanSupplier.class, "getAsBoolean", MethodType.methodType(boolean.class))
                    .bindTo(poll);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("cannot find getAsBoolean", failure);
        }
    }

    static byte[] bytesOf(Class<?> type) {
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return in.readAllBytes();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The class with polls, or null if it gets none. */
    byte[] rewrite(byte[] bytes) {
        return ClassRewriter.addPolls(new ClassBytes(bytes), sites);
    }

    /** Adds any polls, and defines the class in a loader of its own that sees only the JDK. */
    Class<?> load(byte[] bytes) {
        return new IsolatedLoader().define(Objects.requireNonNullElse(rewrite(bytes), bytes));
    }

    List<Site> sitesOf(String className, String method) {
        return sites.on(new StackTraceElement[] {new StackTraceElement(className, method, null, -1)});
    }

    void arm(Class<?> type, String method) {
        sitesOf(type.getName(), method).forEach(site -> site.setArmed(true));
    }

    static class IsolatedLoader extends ClassLoader {
        IsolatedLoader() {
            super(getPlatformClassLoader());
        }

        final Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }
}

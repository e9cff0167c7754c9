package io.runnext.internal;

import io.runnext.internal.boot.Schedulers;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jetbrains.lincheck.Lincheck;

/**
 * Runs each static method of a class under Lincheck, which explores its threads' interleavings and reports a failed
 * assertion or a hang with the schedule that led to it. Lincheck rewrites the JVM's classes, so it gets its own JVM.
 */
public final class Models {
    /** One thread of a model. */
    public interface Party {
        void run() throws Exception;
    }

    private Models() {}

    /** Takes the number of schedules for each model, and the names of classes. */
    public static void main(String[] arguments) throws Exception {
        Schedulers.prepare();
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            for (Method model : Class.forName(name).getDeclaredMethods()) {
                if (!Modifier.isPublic(model.getModifiers())) continue;
                System.out.println("checking " + model.getName());
                Party scenario = () -> model.invoke(null);
                run(scenario); // classes are set up outside the exploration
                Lincheck.runConcurrentTest(Integer.parseInt(arguments[0]), () -> run(scenario));
            }
        }
        System.out.println("all models hold");
    }

    /** Runs the first party on the caller and the others on new threads, and waits for all. */
    public static void race(Party first, Party... others) throws Exception {
        var failure = new AtomicReference<Throwable>();
        Thread[] threads = new Thread[others.length];
        for (int i = 0; i < others.length; i++) {
            Party party = others[i];
            threads[i] = new Thread(() -> {
                try {
                    party.run();
                } catch (Throwable thrown) {
                    failure.set(thrown);
                }
            });
            threads[i].start();
        }
        first.run();
        for (Thread thread : threads) thread.join();
        if (failure.get() != null) throw new AssertionError(failure.get());
    }

    /** AssertJ's many classes would all be rewritten and explored. */
    public static void require(boolean condition, String promise) {
        if (!condition) throw new AssertionError("broken: " + promise);
    }

    private static void run(Party party) {
        try {
            party.run();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}

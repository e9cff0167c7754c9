package io.runnext.internal;

import io.runnext.internal.boot.Schedulers;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jetbrains.lincheck.Lincheck;

/**
 * Runs models under Lincheck, which explores their threads' interleavings and reports a failed assertion or a hang with
 * the schedule that led to it. Lincheck rewrites the JVM's classes, so it gets a JVM of its own.
 */
public final class Models {
    private static int schedules;

    @SuppressWarnings("UnusedVariable") // see publishCaptured
    private static Object published;

    /** A model, or one of its threads. */
    public interface Party extends Runnable {
        void play() throws Exception;

        @Override
        default void run() {
            try {
                play();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }
    }

    private Models() {}

    /** Takes the number of schedules for each model, and the classes whose public methods are models. */
    public static void main(String[] arguments) throws Exception {
        schedules = Integer.parseInt(arguments[0]);
        Schedulers.prepare();
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            for (Method model : Class.forName(name).getDeclaredMethods()) {
                if (!Modifier.isPublic(model.getModifiers())) continue;
                System.out.println("checking " + model.getName());
                model.invoke(null);
            }
        }
        System.out.println("all models hold");
    }

    /** Each model passes its own lambda, because Lincheck explores nothing behind a reflective call. */
    public static void explore(Party model) {
        Lincheck.runConcurrentTest(schedules, model);
    }

    /** Runs the first party on the caller and the others on new threads, and waits for all. */
    public static void race(Party first, Party... others) throws Exception {
        publishCaptured(first);
        for (Party party : others) publishCaptured(party);
        var failure = new AtomicReference<Throwable>();
        Thread[] threads = new Thread[others.length];
        for (int i = 0; i < others.length; i++) {
            Party party = others[i];
            threads[i] = new Thread(() -> {
                try {
                    party.play();
                } catch (Throwable thrown) {
                    failure.set(thrown);
                }
            });
            threads[i].start();
        }
        first.play();
        for (Thread thread : threads) thread.join();
        if (failure.get() != null) throw new AssertionError(failure.get());
    }

    /** AssertJ's many classes would all be rewritten and explored. */
    public static void require(boolean condition, String promise) {
        if (!condition) throw new AssertionError("broken: " + promise);
    }

    /**
     * Lincheck switches threads at a field only if it knows the object to be shared, and it cannot see into a lambda.
     * Storing each captured object in a static field tells it.
     */
    private static void publishCaptured(Object lambda) throws IllegalAccessException {
        for (Field field : lambda.getClass().getDeclaredFields()) {
            field.setAccessible(true);
            Object captured = field.get(lambda);
            if (captured.getClass().isHidden()) publishCaptured(captured);
            else published = captured;
        }
    }

    /** A model that must fail, to show that schedules are really being explored. */
    public static final class Unsound {
        private Unsound() {}

        public static void twoPlainIncrementsBothCount() {
            explore(() -> {
                int[] count = {0};
                race(() -> count[0]++, () -> count[0]++);
                require(count[0] == 2, "no update is lost");
            });
        }
    }
}

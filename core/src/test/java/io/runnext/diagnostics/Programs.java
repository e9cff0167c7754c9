package io.runnext.diagnostics;

import io.runnext.Diagnostics;
import io.runnext.testkit.Await;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Runs a static method in a JVM of its own, because diagnostics see every goroutine of a JVM. */
public final class Programs {
    /** What the launcher adds to the agent. */
    static final String[] WITHOUT_JVMTI = {"-XX:+UnlockExperimentalVMOptions", "-XX:-DoJVMTIVirtualThreadTransitions"};

    private static volatile boolean uncaught;

    private Programs() {}

    public static Command of(Mode mode, Class<?> owner, String method, String... options) {
        return Command.java(mode).add((Object[]) options).main(Programs.class, owner.getName(), method);
    }

    /** Fails unless the method returns. */
    static String run(Mode mode, Class<?> owner, String method, String... options) throws Exception {
        return of(mode, owner, method, options).run().successfulOut();
    }

    static void awaitWaiting(long count) throws InterruptedException {
        Await.until(count + " goroutines wait", () -> Diagnostics.metrics().waiting() == count);
    }

    /** The handler needs no memory. */
    public static void watchForUncaught() {
        Thread.setDefaultUncaughtExceptionHandler((_, _) -> uncaught = true);
    }

    public static void reportUncaught() {
        System.out.print(uncaught ? "the handler was called" : "undisturbed");
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        try {
            Method program = Class.forName(arguments[0]).getDeclaredMethod(arguments[1]);
            program.setAccessible(true);
            program.invoke(null);
        } catch (InvocationTargetException failure) {
            System.getLogger("test").log(System.Logger.Level.ERROR, arguments[1], failure.getCause());
            System.exit(1);
        }
    }
}

package io.runnext;

import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs each test under many schedules. The JUnit module's extension cannot serve here: it depends on this module. */
final class Simulated implements InvocationInterceptor {
    static final Instant START = Instant.parse("2000-01-01T00:00:00Z");

    static Duration elapsed() {
        return Duration.between(START, Go.clock().instant());
    }

    static void sleepForEver() throws InterruptedException {
        Channel.never().receive();
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> test, ExtensionContext context)
            throws InterruptedException {
        invocation.skip();
        Method method = test.getExecutable();
        Simulation.explore(
                25,
                () -> method.invoke(
                        test.getTargetClass().getDeclaredConstructor().newInstance()));
    }
}

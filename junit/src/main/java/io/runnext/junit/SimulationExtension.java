package io.runnext.junit;

import io.runnext.Simulation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.platform.commons.support.AnnotationSupport;

/** Turns a {@link SimulationTest} into one invocation for each seed. */
final class SimulationExtension implements TestTemplateInvocationContextProvider {
    private static final String SEED = "runnext.seed";

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), SimulationTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        var failed = new AtomicBoolean();
        return seeds(context).takeWhile(_ -> !failed.get()).mapToObj(seed -> new Seeded(seed, failed));
    }

    private static LongStream seeds(ExtensionContext context) {
        SimulationTest test = AnnotationSupport.findAnnotation(context.getTestMethod(), SimulationTest.class)
                .orElseThrow();
        if (test.seeds() < 1) {
            throw new ExtensionConfigurationException("@SimulationTest needs 1 or more seeds, not " + test.seeds());
        }
        return context.getConfigurationParameter(SEED, Long::valueOf)
                .map(LongStream::of)
                .orElseGet(() -> LongStream.range(0, test.seeds()).map(index -> test.firstSeed() + index));
    }

    private record Seeded(long seed, AtomicBoolean failed)
            implements TestTemplateInvocationContext, InvocationInterceptor, TestWatcher {
        @Override
        public String getDisplayName(int invocationIndex) {
            return "seed " + seed;
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public void interceptTestTemplateMethod(
                Invocation<@Nullable Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
                throws Throwable {
            try {
                Simulation.run(seed, () -> Seeded.<Exception>proceed(test));
            } catch (Throwable failure) {
                failure.addSuppressed(new Replay(seed));
                throw failure;
            }
        }

        @Override
        public void testFailed(ExtensionContext context, @Nullable Throwable cause) {
            failed.set(true);
        }

        @SuppressWarnings("unchecked") // the simulation passes on any throwable as it is
        private static <X extends Throwable> void proceed(Invocation<@Nullable Void> test) throws X {
            try {
                test.proceed();
            } catch (Throwable thrown) {
                throw (X) thrown;
            }
        }
    }

    /** A note in the stack trace. Wrapping the failure would hide its type from JUnit and from IDEs. */
    private static final class Replay extends Exception {
        Replay(long seed) {
            super("replay with -D" + SEED + "=" + seed, null, false, false);
        }
    }
}

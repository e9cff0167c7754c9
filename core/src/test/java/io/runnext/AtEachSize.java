package io.runnext;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test as a goroutine on schedulers of 1, 2 and 16 processors, and fails if it leaves one behind. */
@ParameterizedClass(name = "{0} Ps")
@ValueSource(ints = {1, 2, 16})
abstract class AtEachSize {
    @Parameter
    int processors;

    Scheduler scheduler;

    @RegisterExtension
    final InvocationInterceptor asGoroutine = new InvocationInterceptor() {
        @Override
        public void interceptTestMethod(
                Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
                throws Exception {
            scheduler = Goroutines.scheduler(processors);
            Goroutines.run(scheduler, test::proceed);
            assertThat(scheduler.shutdown(ofSeconds(30)))
                    .as("every goroutine ended")
                    .isTrue();
        }
    };
}

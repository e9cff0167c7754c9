package io.runnext;

import static io.runnext.Go.call;
import static io.runnext.Go.go;
import static io.runnext.Goroutines.inStrictOrder;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Await;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A thread that serves one goroutine after another carries nothing over. */
class ThreadReuseTest {
    private static final ThreadLocal<String> LOCAL = new ThreadLocal<>();
    private static final InheritableThreadLocal<String> INHERITED = new InheritableThreadLocal<>();
    private static final ScopedValue<String> SCOPED = ScopedValue.newInstance();

    private static void assertCleanThenSoil(ClassLoader expectedLoader) throws Exception {
        Thread self = Thread.currentThread();
        assertThat(LOCAL.get()).isNull();
        assertThat(INHERITED.get()).isNull();
        assertThat(SCOPED.isBound()).isFalse();
        assertThat(self.isInterrupted()).isFalse();
        assertThat(self.getName()).isEmpty();
        assertThat(self.getUncaughtExceptionHandler()).isSameAs(self.getThreadGroup());
        assertThat(self.getContextClassLoader()).isSameAs(expectedLoader);

        LOCAL.set("left");
        INHERITED.set("left");
        self.setName("left");
        self.setUncaughtExceptionHandler((_, _) -> {});
        self.setContextClassLoader(ClassLoader.getPlatformClassLoader());
        LockSupport.unpark(self);
        self.interrupt();
        ScopedValue.where(SCOPED, "left").run(() -> assertThat(SCOPED.get()).isEqualTo("left"));
    }

    @ParameterizedTest(name = "through the idle pool: {0}")
    @ValueSource(booleans = {false, true})
    void noLocalScopedValueInterruptNameHandlerOrLoaderSurvives(boolean throughPool) throws Exception {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        Goroutines.run(1, () -> {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            for (int round = 0; round < (throughPool ? 100 : 1); round++) {
                Goroutines.inParallel(throughPool ? 1 : 100, _ -> {
                    threads.add(Thread.currentThread());
                    assertCleanThenSoil(loader);
                });
            }
        });
        assertThat(threads).as("threads were reused").hasSizeLessThan(50);
    }

    @Test
    void goroutinesThatTakeTurnsOnOneCarrierEachKeepTheirOwnScopedValue() throws Exception {
        inStrictOrder(() -> Goroutines.inParallel(3, index -> {
            if (index == 0) takeTurns("unbound");
            else ScopedValue.where(SCOPED, "own " + index).run(() -> takeTurns("own " + index));
        }));
    }

    private static void takeTurns(String expected) {
        for (int turn = 0; turn < 10; turn++) {
            assertThat(SCOPED.orElse("unbound")).isEqualTo(expected);
            Go.gosched();
        }
    }

    @Test
    void aLateInterruptOfAnIdleThreadReachesNobody() throws Exception {
        inStrictOrder(() -> {
            Thread finished = call(Thread::currentThread);
            finished.interrupt();
            Go.run(() -> {
                assertThat(Thread.currentThread()).isSameAs(finished);
                assertThat(Thread.interrupted()).isFalse();
            });
        });
    }

    @Test
    void takingAnIdleThreadsStackTraceLosesNoGoroutine() throws Exception {
        Goroutines.run(2, () -> {
            for (int i = 0; i < 2_000; i++)
                assertThat(call(Thread::currentThread).getStackTrace()).isNotNull();
        });
    }

    @Test
    void aGoroutineInheritsWhatItsParentHadWhenItWasSpawned() throws Exception {
        Goroutines.run(1, () -> {
            INHERITED.set("at spawn");
            Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
            WaitGroup child = Goroutines.start(1, _ -> {
                assertThat(INHERITED.get()).isEqualTo("at spawn");
                assertThat(Thread.currentThread().getContextClassLoader())
                        .isSameAs(ClassLoader.getPlatformClassLoader());
            });
            INHERITED.set("later");
            child.await();
        });
    }

    @Test
    void anUncaughtExceptionGoesToTheGoroutinesHandlerAndOthersRunOn() throws Exception {
        Goroutines.run(1, () -> {
            var handled = new CompletableFuture<Throwable>();
            var failure = new IOException("uncaught");
            go(() -> {
                Thread.currentThread().setUncaughtExceptionHandler((_, thrown) -> handled.complete(thrown));
                throw failure;
            });
            assertThat(handled.get()).isSameAs(failure);
            assertThat(call(() -> 1)).isOne();
        });
    }

    @Test
    void anIdleThreadKeepsNothingOfItsLastGoroutineAlive() throws Exception {
        Goroutines.run(1, () -> {
            WeakReference<Object> captured = runCapturing(new Object());
            Await.until("it is collected", () -> {
                System.gc();
                return captured.refersTo(null);
            });
        });
    }

    @SuppressWarnings("ReachabilityFenceUsage") // it only makes the goroutines capture the value
    private static WeakReference<Object> runCapturing(Object value) throws InterruptedException {
        Goroutines.inParallel(10, _ -> Reference.reachabilityFence(value));
        return new WeakReference<>(value);
    }
}

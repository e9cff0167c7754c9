package io.runnext;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

/** Scopes on real processors, in real time. */
class ScopeUnderLoadTest {
    @Test
    void aDeadlineEndsSocketReadsLockWaitsAndSleeps() throws Exception {
        var jdkLock = new ReentrantLock();
        var mutex = new Mutex();
        assertThat(jdkLock.tryLock() && mutex.tryLock()).isTrue();
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var socket = new Socket(server.getInetAddress(), server.getLocalPort());
                Scope scope = Scope.withTimeout(ofMillis(200))) {
            scope.go(() -> assertThat(socket.getInputStream().read()).isZero());
            scope.go(jdkLock::lockInterruptibly);
            scope.go(mutex::lockInterruptibly);
            scope.go(() -> Thread.sleep(ofHours(1)));
            assertThatThrownBy(scope::join).isInstanceOf(TimeoutException.class).hasNoSuppressedExceptions();
        }
    }

    @Test
    void cancellingNeverHitsALaterGoroutineOnTheSameThread() throws Exception {
        var hit = new AtomicInteger();
        var bystanders = new WaitGroup();
        for (int round = 0; round < 5_000; round++) {
            try (Scope scope = Scope.open()) {
                for (int i = 0; i < 8; i++) {
                    scope.go(() -> bystanders.go(() -> {
                        Go.gosched();
                        if (Thread.interrupted()) hit.incrementAndGet();
                    }));
                }
            }
        }
        bystanders.await();
        assertThat(hit).hasValue(0);
    }

    @Test
    void aMillionSubmissionsUnderALimitFitASmallHeap() throws Exception {
        assertThat(Command.java(Mode.LIBRARY)
                        .add("-Xmx128m")
                        .main(ScopeUnderLoadTest.class)
                        .run()
                        .successfulOut())
                .matches("1000000 ran, at most (200|1?\\d?\\d) at once\n");
    }

    /** Each task holds a kilobyte, so queueing them would take eight times the heap. */
    public static void main(String[] arguments) throws Exception {
        var active = new AtomicInteger();
        var mostActive = new AtomicInteger();
        var done = new AtomicInteger();
        try (Scope scope = Scope.withLimit(200)) {
            for (int i = 0; i < 1_000_000; i++) {
                var payload = new byte[1024];
                Go.Body hold = i < 200 ? () -> Go.sleep(ofMillis(500)) : Go::gosched;
                scope.go(() -> {
                    mostActive.accumulateAndGet(active.incrementAndGet(), Math::max);
                    hold.run();
                    active.decrementAndGet();
                    done.addAndGet(payload.length / 1024);
                });
            }
            scope.join();
        }
        System.out.println(done + " ran, at most " + mostActive + " at once");
    }
}

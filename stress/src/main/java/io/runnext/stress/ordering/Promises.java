package io.runnext.stress.ordering;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Mutex;
import io.runnext.Once;
import io.runnext.Scope;
import io.runnext.WaitGroup;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;

/**
 * The API's happens-before promises. Each test writes a plain field, and reads it on the other side of the promise. An
 * outcome that is not listed fails the test; -1 means that the reader came too early.
 */
public final class Promises {
    private Promises() {}

    /** Through the buffer's slot. */
    @JCStressTest
    @State
    @Outcome(
            id = {"-1", "1"},
            expect = ACCEPTABLE)
    public static class SendBeforeReceive {
        private final Channel<Boolean> channel = Channel.buffered(1);
        private int data;

        @Actor
        public void send() {
            data = 1;
            channel.trySend(true);
        }

        @Actor
        public void receive(I_Result result) {
            result.r1 = channel.tryReceive() != null ? data : -1;
        }
    }

    /** Through the waiter's outcome, and the fence between that and the unpark. */
    @JCStressTest
    @State
    @Outcome(
            id = {"1"},
            expect = ACCEPTABLE)
    public static class SendBeforeParkedReceive {
        private final Channel<Boolean> channel = Channel.buffered(0);
        private int data;

        @Actor
        public void send() {
            data = 1;
            waitFor(() -> channel.send(true));
        }

        @Actor
        public void receive(I_Result result) {
            waitFor(channel::receive);
            result.r1 = data;
        }
    }

    /** Through the emptied slot. */
    @JCStressTest
    @State
    @Outcome(
            id = {"-1", "1"},
            expect = ACCEPTABLE)
    public static class ReceiveBeforeLaterSend {
        private final Channel<Boolean> channel = Channel.buffered(1);
        private int data;

        public ReceiveBeforeLaterSend() {
            channel.trySend(true);
        }

        @Actor
        public void receive() {
            data = 1;
            channel.tryReceive();
        }

        @Actor
        public void send(I_Result result) {
            result.r1 = channel.trySend(true) ? data : -1;
        }
    }

    /** The same promise with a capacity of zero, through a select. */
    @JCStressTest
    @State
    @Outcome(
            id = {"1"},
            expect = ACCEPTABLE)
    public static class ReceiveBeforeUnbufferedSendReturns {
        private final Channel<Boolean> channel = Channel.buffered(0);
        private int data;

        @Actor
        public void receive() {
            data = 1;
            waitFor(() -> Go.select(channel.onReceive(value -> value)));
        }

        @Actor
        public void send(I_Result result) {
            waitFor(() -> channel.send(true));
            result.r1 = data;
        }
    }

    /** Through the closed flag. */
    @JCStressTest
    @State
    @Outcome(
            id = {"1"},
            expect = ACCEPTABLE)
    public static class CloseBeforeReceive {
        private final Channel<Boolean> channel = Channel.buffered(0);
        private int data;

        @Actor
        public void close() {
            data = 1;
            channel.close();
        }

        @Actor
        public void receive(I_Result result) {
            waitFor(channel::receiveOrNull);
            result.r1 = data;
        }
    }

    /** As for any lock. */
    @JCStressTest
    @State
    @Outcome(
            id = {"2"},
            expect = ACCEPTABLE)
    public static class UnlockBeforeLock {
        private final Mutex mutex = new Mutex();
        private int data;

        @Actor
        public void first() {
            mutex.lock();
            try {
                data++;
            } finally {
                mutex.unlock();
            }
        }

        @Actor
        public void second() {
            first();
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = data;
        }
    }

    /** Through the count, or the waiter's outcome. */
    @JCStressTest
    @State
    @Outcome(
            id = {"1"},
            expect = ACCEPTABLE)
    public static class DoneBeforeAwait {
        private final WaitGroup group = new WaitGroup();
        private int data;

        public DoneBeforeAwait() {
            group.add(1);
        }

        @Actor
        public void done() {
            data = 1;
            group.done();
        }

        @Actor
        public void await(I_Result result) {
            waitFor(group::await);
            result.r1 = data;
        }
    }

    /** The work also runs only once. */
    @JCStressTest
    @State
    @Outcome(
            id = {"1, 1"},
            expect = ACCEPTABLE)
    public static class OnceBeforeEveryReturn {
        private final Once once = new Once();
        private int data;

        @Actor
        public void first(II_Result result) {
            once.run(() -> data++);
            result.r1 = data;
        }

        @Actor
        public void second(II_Result result) {
            once.run(() -> data++);
            result.r2 = data;
        }
    }

    /** A fork happens before its goroutine, and the goroutine's end before the join. */
    @JCStressTest
    @State
    @Outcome(
            id = {"2, 2"},
            expect = ACCEPTABLE)
    public static class StartBeforeGoroutineBeforeJoin {
        private int data;
        private int other;

        @Actor
        public void byScope(II_Result result) {
            data = 1;
            waitFor(() -> {
                try (Scope scope = Scope.open()) {
                    scope.go(() -> data++);
                    scope.join();
                }
            });
            result.r1 = data;
        }

        @Actor
        public void byCall(II_Result result) {
            other = 1;
            waitFor(() -> Go.run(() -> other++));
            result.r2 = other;
        }
    }

    private static void waitFor(Go.Body wait) {
        try {
            wait.run();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}

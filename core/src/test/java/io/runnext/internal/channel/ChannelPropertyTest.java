package io.runnext.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.Case;
import io.runnext.Channel;
import io.runnext.ChannelClosedException;
import io.runnext.Go;
import io.runnext.Simulation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random operations on a channel, and on a model of plain queues. Each operation that may block runs in a goroutine of
 * its own, and virtual time lets it get as far as it can before the next begins.
 */
class ChannelPropertyTest {
    private static final String CLOSED = "closed";
    private static final String SENT = "sent";
    private static final String INTERRUPTED = "interrupted";

    /** A send, or a receive if it has no value. Its results stay null while it is blocked. */
    private static final class Call {
        final Integer value;
        Thread thread;
        Object expected;
        Object actual;

        Call(Integer value) {
            this.value = value;
        }
    }

    private static final class Model {
        final int capacity;
        final Deque<Integer> buffer = new ArrayDeque<>();
        final Deque<Call> senders = new ArrayDeque<>();
        final Deque<Call> receivers = new ArrayDeque<>();
        boolean closed;

        Model(int capacity) {
            this.capacity = capacity;
        }

        /** Null if it would block. */
        Object send(int value) {
            if (closed) return CLOSED;
            if (!receivers.isEmpty()) receivers.remove().expected = value;
            else if (buffer.size() < capacity) buffer.add(value);
            else return null;
            return SENT;
        }

        Object receive() {
            if (!senders.isEmpty()) {
                Call sender = senders.remove();
                buffer.add(sender.value);
                sender.expected = SENT;
            }
            if (!buffer.isEmpty()) return buffer.remove();
            return closed ? CLOSED : null;
        }

        void begin(Call call) {
            call.expected = call.value != null ? send(call.value) : receive();
            if (call.expected == null) (call.value != null ? senders : receivers).add(call);
        }

        boolean interrupt(Call call) {
            if (!senders.remove(call) && !receivers.remove(call)) return false;
            call.expected = INTERRUPTED;
            return true;
        }

        void close() {
            closed = true;
            while (!senders.isEmpty()) senders.remove().expected = CLOSED;
            while (!receivers.isEmpty()) receivers.remove().expected = CLOSED;
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 5})
    void aChannelBehavesLikeItsModel(int capacity) throws Exception {
        for (int seed = 0; seed < 25; seed++) {
            var random = new SplittableRandom(seed);
            Simulation.run(seed, () -> compare(random, Channel.buffered(capacity), new Model(capacity)));
        }
    }

    @Test
    void aBufferThatGrowsWhileWrappedKeepsItsOrder() {
        var random = new SplittableRandom(1);
        Channel<Integer> channel = Channel.buffered(20_000);
        var model = new Model(channel.capacity());
        for (int step = 0; step < 100_000; step++) {
            if (random.nextInt(3) > 0) assertThat(channel.trySend(step)).isEqualTo(model.send(step) != null);
            else assertThat((Object) channel.tryReceive()).isEqualTo(model.receive());
        }
        assertThat(channel.size()).isEqualTo(model.buffer.size()).isGreaterThan(19_000);
    }

    private static void compare(SplittableRandom random, Channel<Integer> channel, Model model)
            throws InterruptedException {
        var calls = new ArrayList<Call>();
        int closeAt = 60 + random.nextInt(10);
        for (int step = 0; step < 80; step++) {
            if (step == closeAt) {
                channel.close();
                model.close();
            } else if (random.nextInt(8) == 0 && !calls.isEmpty()) {
                Call call = calls.get(random.nextInt(calls.size()));
                if (model.interrupt(call)) call.thread.interrupt();
            } else if (random.nextInt(4) == 0) {
                // A burst, so that later offers meet receivers that have been woken but have not run.
                for (int i = random.nextInt(4); i >= 0; i--) offer(channel, model, 1000 * step + i);
            } else {
                var call = new Call(random.nextInt(5) < 2 ? step : null);
                boolean bySelect = random.nextBoolean();
                calls.add(call);
                model.begin(call);
                Go.go(() -> call.actual = perform(channel, call, bySelect));
            }
            Go.sleep(Duration.ofMillis(1));
            for (Call call : calls)
                assertThat(call.actual).as("at step %d", step).isEqualTo(call.expected);
            assertThat(channel.size()).isEqualTo(model.buffer.size());
        }
    }

    private static void offer(Channel<Integer> channel, Model model, int value) {
        Object result = switch (channel.offer(value)) {
            case SENT -> SENT;
            case CLOSED -> CLOSED;
            case FULL -> null;
        };
        assertThat(result).isEqualTo(model.send(value));
    }

    private static Object perform(Channel<Integer> channel, Call call, boolean bySelect) {
        call.thread = Thread.currentThread();
        try {
            if (bySelect) {
                Case<Object, RuntimeException> own =
                        call.value != null ? channel.onSend(call.value, () -> SENT) : channel.onReceive(value -> value);
                return Go.select(own, Channel.never().onReceive(value -> value));
            }
            if (call.value == null) return channel.receive();
            channel.send(call.value);
            return SENT;
        } catch (ChannelClosedException _) {
            return CLOSED;
        } catch (InterruptedException _) {
            return INTERRUPTED;
        }
    }
}

package io.runnext.netpoll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Descriptor numbers that come round again. The kernel hands out the lowest free number, so each step here waits on the
 * number that the step before it closed. No wait has a time-out, after which the JDK would look again and so hide a
 * lost wake-up.
 */
final class ReuseBehaviours extends Behaviours {
    private final List<Task.Action> steps = List.of(
            this::read,
            this::write,
            this::accept,
            this::receive,
            this::readPipe,
            this::select,
            this::timeOut,
            this::getClosed,
            this::leaveDataUnread);

    @Behaviour
    void oneThreadReadsFromOneSocketAfterAnother() throws Exception {
        for (int round = 0; round < 50; round++) read();
    }

    @Behaviour
    void oneThreadFollowsEachKindOfWaitWithEachOther() throws Exception {
        for (Task.Action first : steps) {
            for (Task.Action second : steps) {
                first.run();
                second.run();
            }
        }
    }

    @Behaviour
    void newThreadsInheritNumbers() throws Exception {
        for (Task.Action step : steps) {
            start(step.callable()).join();
            read();
        }
    }

    @Behaviour
    void manyThreadsTradeNumbersAtOnce() throws Exception {
        Task.Action churn = () -> {
            for (int round = 0; round < 25; round++) {
                read();
                getClosed();
            }
        };
        List<Task<Void>> churners = new ArrayList<>();
        for (int thread = 0; thread < 8; thread++) churners.add(start(churn.callable()));
        for (Task<Void> churner : churners) churner.join();
    }

    /** A poller that has often found a thread's registration in place may stop checking it. */
    @Behaviour
    void eachKindOfWaitIsHeardAfterALongLivedSocket() throws Exception {
        List<DatagramChannel> padding = new ArrayList<>();
        try {
            for (Task.Action step : steps) {
                // Move on to numbers with no history, since a poller also learns from being wrong.
                for (int taken = 0; taken < 40; taken++) padding.add(DatagramChannel.open());
                try (var connection = Connection.ofSockets()) {
                    for (int round = 0; round < 20; round++) readOnce(connection);
                }
                step.run();
            }
        } finally {
            for (DatagramChannel channel : padding) channel.close();
        }
    }

    private void read() throws Exception {
        try (var connection = Connection.ofSockets()) {
            readOnce(connection);
        }
    }

    private void readOnce(Connection connection) throws Exception {
        assertThat(await(connection::read, () -> connection.feed(7))).isEqualTo(7);
    }

    private void write() throws Exception {
        try (var connection = Connection.ofSockets()) {
            await(connection::flood, connection::drain);
        }
    }

    private void accept() throws Exception {
        try (var listener = Connection.listen(1);
                var client = new Socket()) {
            await(listener::accept, () -> client.connect(listener.getLocalSocketAddress()))
                    .close();
        }
    }

    private void receive() throws Exception {
        try (var channel = ChannelBehaviours.datagramChannel()) {
            var self = channel.getLocalAddress();
            assertThat(await(
                            () -> channel.receive(ByteBuffer.allocate(1)),
                            () -> channel.send(ChannelBehaviours.oneByte(7), self)))
                    .isEqualTo(self);
        }
    }

    private void readPipe() throws Exception {
        Pipe pipe = Pipe.open();
        try (var source = pipe.source()) {
            assertThat(await(() -> ChannelBehaviours.read(source), pipe.sink()::close))
                    .isEqualTo(-1);
        }
    }

    private void select() throws Exception {
        try (var selector = Selector.open()) {
            assertThat(await(() -> selector.select(), selector::wakeup)).isZero();
        }
    }

    private void timeOut() throws Exception {
        try (var connection = Connection.ofSockets()) {
            connection.near().setSoTimeout(1);
            assertThatThrownBy(connection::read).isInstanceOf(SocketTimeoutException.class);
        }
    }

    private void getClosed() throws Exception {
        try (var connection = Connection.ofSockets()) {
            assertThatThrownBy(() -> await(connection::read, connection.near()::close))
                    .isInstanceOf(SocketException.class);
        }
    }

    private void leaveDataUnread() throws Exception {
        try (var connection = Connection.ofSockets()) {
            readOnce(connection);
            connection.feed(8);
        }
    }

    /** Makes a call on this thread, and has another thread cause the event once the call waits. */
    private <T> T await(Callable<T> call, Task.Action event) throws Exception {
        Thread caller = Thread.currentThread();
        Task<Void> helper = start(() -> {
            Task.awaitParked(caller);
            return event.callable().call();
        });
        try {
            return call.call();
        } finally {
            helper.join();
        }
    }
}

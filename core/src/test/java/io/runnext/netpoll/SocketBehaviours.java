package io.runnext.netpoll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.net.ConnectException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** {@code Socket} and {@code ServerSocket}. */
final class SocketBehaviours extends Behaviours {
    @Behaviour
    void aReadWaitsForData() throws Exception {
        try (var connection = Connection.ofSockets()) {
            Task<Integer> reader = waiting(connection::read);
            connection.feed(7);
            assertThat(reader.join()).isEqualTo(7);
        }
    }

    @Behaviour
    void dataLeftByOneReadIsThereForTheNextAndThenReadsWaitAgain() throws Exception {
        try (var connection = Connection.ofSockets()) {
            Task<Integer> first = waiting(connection::read);
            connection.far().getOutputStream().write(new byte[] {1, 2});
            assertThat(List.of(first.join(), connection.read())).containsExactly(1, 2);

            Task<Integer> third = waiting(connection::read);
            connection.feed(3);
            assertThat(third.join()).isEqualTo(3);
        }
    }

    @Behaviour
    void aReadTimesOutAndLeavesTheSocketUsable() throws Exception {
        try (var connection = Connection.ofSockets()) {
            connection.near().setSoTimeout(BRIEF_MILLIS);
            assertTimesOut(connection::read);

            connection.near().setSoTimeout(3_600_000);
            Task<Integer> reader = waiting(connection::read);
            connection.feed(7);
            assertThat(reader.join()).isEqualTo(7);
        }
    }

    @Behaviour
    void aStrayUnparkDoesNotEndARead() throws Exception {
        try (var connection = Connection.ofSockets()) {
            Task<Integer> reader = waiting(connection::read);
            for (int stray = 0; stray < 10; stray++)
                LockSupport.unpark(reader.parked().thread());
            reader.parked();
            connection.feed(7);
            assertThat(reader.join()).isEqualTo(7);
        }
    }

    @Behaviour
    void aReadUnderANativeFrameStillGetsItsData() throws Exception {
        try (var connection = Connection.ofSockets()) {
            Task<Throwable> reader = waiting(() -> StackWalker.getInstance()
                    .walk(_ ->
                            catchThrowable(() -> assertThat(connection.read()).isEqualTo(7))));
            connection.feed(7);
            assertThat(reader.join()).isNull();
        }
    }

    @Behaviour
    void closeEndsAReaderAndAWriterOfOneSocket() throws Exception {
        try (var connection = Connection.ofSockets()) {
            Task<Integer> writer = waiting(connection::flood);
            assertEndedBy(connection.near()::close, connection::read, SocketException.class);
            assertThatThrownBy(writer::join).isInstanceOf(SocketException.class);
        }
    }

    @Behaviour
    void aCloseThatRacesWithAReadEndsIt() throws Exception {
        for (int round = 0; round < 200; round++) {
            try (var connection = Connection.ofSockets()) {
                Task<Integer> reader = start(connection::read);
                for (int spin = 0; spin < round * 10; spin++) Thread.onSpinWait();
                connection.near().close();
                assertThatThrownBy(reader::join).isInstanceOf(SocketException.class);
            }
        }
    }

    @Behaviour
    void anInterruptEndsAReadAndClosesTheSocket() throws Exception {
        try (var connection = Connection.ofSockets()) {
            assertInterruptible(connection::read, SocketException.class);
            assertThat(connection.near().isClosed()).isTrue();
        }
    }

    @Behaviour
    void anInterruptEndsAWrite() throws Exception {
        try (var connection = Connection.ofSockets()) {
            assertInterruptible(connection::flood, SocketException.class);
        }
    }

    @Behaviour
    void anEarlierInterruptEndsAReadThatWouldWait() throws Exception {
        try (var connection = Connection.ofSockets()) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(connection::read).isInstanceOf(SocketException.class);
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Behaviour
    void thePeersHalfCloseEndsTheStreamButNotWriting() throws Exception {
        try (var connection = Connection.ofSockets()) {
            Task<Integer> reader = waiting(connection::read);
            Task<Integer> writer = waiting(connection::flood);
            connection.far().shutdownOutput();
            assertThat(reader.join()).isEqualTo(-1);
            connection.drain();
            writer.join();
        }
    }

    @Behaviour
    void shuttingDownOneDirectionEndsOnlyItsWaiter() throws Exception {
        try (var connection = Connection.ofSockets()) {
            Task<Integer> reader = waiting(connection::read);
            assertEndedBy(connection.near()::shutdownOutput, connection::flood, SocketException.class);
            reader.parked();
            connection.near().shutdownInput();
            assertThat(reader.join()).isEqualTo(-1);
        }
    }

    @Behaviour
    void aResetEndsAReader() throws Exception {
        try (var connection = Connection.ofSockets()) {
            assertEndedBy(connection::reset, connection::read, SocketException.class);
        }
    }

    @Behaviour
    void aResetEndsAWriter() throws Exception {
        try (var connection = Connection.ofSockets()) {
            assertEndedBy(connection::reset, connection::flood, SocketException.class);
        }
    }

    @Behaviour
    void aReaderAndAWriterShareASocketThroughFullBuffers() throws Exception {
        byte[] sent = new byte[8 * Connection.MORE_THAN_BUFFERS_HOLD];
        new Random(1).nextBytes(sent);
        try (var connection = Connection.ofSockets()) {
            Task<byte[]> reader =
                    waiting(() -> connection.near().getInputStream().readNBytes(sent.length));
            Task<Void> writer =
                    waitingDo(() -> connection.near().getOutputStream().write(sent));
            start(() -> connection
                    .far()
                    .getInputStream()
                    .transferTo(connection.far().getOutputStream()));
            writer.join();
            assertArrayEquals(sent, reader.join());
        }
    }

    @Behaviour
    void severalReadersOfOneSocketEachGetAByte() throws Exception {
        try (var connection = Connection.ofSockets()) {
            var readers = List.of(waiting(connection::read), waiting(connection::read), waiting(connection::read));
            for (int value = 0; value < readers.size(); value++) connection.feed(value);
            assertThat(readers).map(Task::join).containsExactlyInAnyOrder(0, 1, 2);
        }
    }

    @Behaviour
    void noWakeUpIsLostInManyRoundTrips() throws Exception {
        try (var connection = Connection.ofSockets()) {
            start(() -> connection
                    .far()
                    .getInputStream()
                    .transferTo(connection.far().getOutputStream()));
            for (int trip = 0; trip < 1000; trip++) {
                connection.near().getOutputStream().write(trip);
                assertThat(connection.read()).isEqualTo(trip & 0xff);
            }
        }
    }

    @Behaviour
    void anAcceptTimesOutThenSucceedsThenIsEndedByClose() throws Exception {
        try (var listener = Connection.listen(1)) {
            listener.setSoTimeout(BRIEF_MILLIS);
            assertTimesOut(listener::accept);

            listener.setSoTimeout(0);
            Task<Socket> acceptor = waiting(listener::accept);
            try (var client = new Socket(listener.getInetAddress(), listener.getLocalPort());
                    var accepted = acceptor.join()) {
                assertThat(accepted.getPort()).isEqualTo(client.getLocalPort());
            }
            assertEndedBy(listener::close, listener::accept, SocketException.class);
        }
    }

    @Behaviour
    void anInterruptEndsAnAccept() throws Exception {
        try (var listener = Connection.listen(1)) {
            assertInterruptible(listener::accept, SocketException.class);
        }
    }

    @Behaviour
    void aConnectIsRefusedWhereNobodyListens() throws Exception {
        try (var deaf = new Socket();
                var client = new Socket()) {
            deaf.bind(Connection.ANY_PORT);
            assertThatThrownBy(() -> client.connect(deaf.getLocalSocketAddress()))
                    .isInstanceOf(ConnectException.class);
        }
    }

    @Behaviour
    void aConnectToAFullBacklogTimesOutOrIsEndedByClose() throws Exception {
        List<Socket> clients = new ArrayList<>();
        try (var listener = Connection.listen(1);
                var last = new Socket()) {
            assertTimesOut(() -> {
                while (true) {
                    clients.add(new Socket());
                    // The JDK rounds this time-out down by up to a millisecond.
                    clients.getLast().connect(listener.getLocalSocketAddress(), BRIEF_MILLIS + 1);
                }
            });
            Task.Action connect = () -> last.connect(listener.getLocalSocketAddress());
            assertEndedBy(last::close, connect.callable(), SocketException.class);
        } finally {
            for (Socket client : clients) client.close();
        }
    }

    static void assertTimesOut(ThrowingCallable call) throws Exception {
        assertTakesItsTime(() -> assertThatThrownBy(call).isInstanceOf(SocketTimeoutException.class));
    }
}

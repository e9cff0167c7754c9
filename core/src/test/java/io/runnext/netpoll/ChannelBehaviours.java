package io.runnext.netpoll;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.PortUnreachableException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;

/** Blocking socket, datagram and pipe channels. */
final class ChannelBehaviours extends Behaviours {
    @Behaviour
    void aReadWaitsForDataAndThenForTheStreamsEnd() throws Exception {
        try (var connection = Connection.ofChannel()) {
            Task<Integer> reader = waiting(() -> read(connection.near().getChannel()));
            connection.feed(7);
            assertThat(reader.join()).isEqualTo(7);

            reader = waiting(() -> read(connection.near().getChannel()));
            connection.far().shutdownOutput();
            assertThat(reader.join()).isEqualTo(-1);
        }
    }

    @Behaviour
    void aWriteWaitsForRoom() throws Exception {
        try (var connection = Connection.ofChannel()) {
            Task<Integer> writer = waiting(() -> {
                var buffer = ByteBuffer.allocate(Connection.MORE_THAN_BUFFERS_HOLD);
                while (buffer.hasRemaining())
                    assertThat(connection.near().getChannel().write(buffer)).isPositive();
                return buffer.position();
            });
            connection.drain();
            assertThat(writer.join()).isEqualTo(Connection.MORE_THAN_BUFFERS_HOLD);
        }
    }

    @Behaviour
    void aReadThroughTheChannelsSocketTimesOut() throws Exception {
        try (var connection = Connection.ofChannel()) {
            connection.near().setSoTimeout(BRIEF_MILLIS);
            SocketBehaviours.assertTimesOut(connection::read);
        }
    }

    @Behaviour
    void closeEndsARead() throws Exception {
        try (var connection = Connection.ofChannel()) {
            assertEndedBy(
                    connection.near()::close,
                    () -> read(connection.near().getChannel()),
                    AsynchronousCloseException.class);
        }
    }

    @Behaviour
    void aResetEndsARead() throws Exception {
        try (var connection = Connection.ofChannel()) {
            assertEndedBy(connection::reset, () -> read(connection.near().getChannel()), IOException.class);
        }
    }

    @Behaviour
    void anInterruptedReaderClosesTheChannelUnderItsWriter() throws Exception {
        try (var connection = Connection.ofChannel()) {
            SocketChannel channel = connection.near().getChannel();
            assertEndedBy(
                    () -> assertInterruptible(() -> read(channel), ClosedByInterruptException.class),
                    connection::flood,
                    IOException.class);
            assertThat(channel.isOpen()).isFalse();
        }
    }

    @Behaviour
    void closeOrAnInterruptEndsAnAccept() throws Exception {
        try (var closed = ServerSocketChannel.open().bind(Connection.ANY_PORT);
                var interrupted = ServerSocketChannel.open().bind(Connection.ANY_PORT)) {
            assertEndedBy(closed::close, closed::accept, AsynchronousCloseException.class);
            assertInterruptible(interrupted::accept, ClosedByInterruptException.class);
        }
    }

    @Behaviour
    void unixDomainChannelsAcceptAndRead() throws Exception {
        try (var listener =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(null)) {
            var address = (UnixDomainSocketAddress) listener.getLocalAddress();
            Task<SocketChannel> acceptor = waiting(listener::accept);
            try (var client = SocketChannel.open(address);
                    var accepted = acceptor.join()) {
                Task<Integer> reader = waiting(() -> read(accepted));
                client.write(oneByte(7));
                assertThat(reader.join()).isEqualTo(7);
            } finally {
                Files.delete(address.getPath());
            }
        }
    }

    @Behaviour
    void aDatagramIsAwaitedBeforeAndAfterAConnection() throws Exception {
        try (var receiver = datagramChannel();
                var sender = datagramChannel()) {
            for (int round = 0; round < 3; round++) {
                Task<SocketAddress> reader = waiting(() -> receiver.receive(ByteBuffer.allocate(1)));
                sender.send(oneByte(7), receiver.getLocalAddress());
                assertThat(reader.join()).isEqualTo(sender.getLocalAddress());
                if (receiver.isConnected()) receiver.disconnect();
                else receiver.connect(sender.getLocalAddress());
            }
        }
    }

    @Behaviour
    void aDatagramReceiveTimesOutOrIsEndedByCloseOrAnInterrupt() throws Exception {
        try (var closed = datagramChannel();
                var interrupted = datagramChannel()) {
            closed.socket().setSoTimeout(BRIEF_MILLIS);
            SocketBehaviours.assertTimesOut(() -> closed.socket().receive(new DatagramPacket(new byte[1], 1)));
            assertEndedBy(
                    closed::close, () -> closed.receive(ByteBuffer.allocate(1)), AsynchronousCloseException.class);
            assertInterruptible(() -> interrupted.receive(ByteBuffer.allocate(1)), ClosedByInterruptException.class);
        }
    }

    @Behaviour
    void anErrorWithoutDataEndsADatagramRead() throws Exception {
        try (var channel = datagramChannel();
                var deaf = datagramChannel()) {
            deaf.connect(deaf.getLocalAddress()); // it keeps its port, and refuses everybody else
            channel.connect(deaf.getLocalAddress());
            assertEndedBy(() -> channel.write(oneByte(7)), () -> read(channel), PortUnreachableException.class);
        }
    }

    @Behaviour
    void aPipesReaderWaitsForDataAndThenForItsEnd() throws Exception {
        Pipe pipe = Pipe.open();
        try (var source = pipe.source()) {
            Task<Integer> reader = waiting(() -> read(source));
            pipe.sink().write(oneByte(7));
            assertThat(reader.join()).isEqualTo(7);

            reader = waiting(() -> read(source));
            pipe.sink().close();
            assertThat(reader.join()).isEqualTo(-1);
        }
    }

    @Behaviour
    void aFullPipesWriterIsEndedByTheReadersClose() throws Exception {
        Pipe pipe = Pipe.open();
        try (var sink = pipe.sink()) {
            Task.Action flood = () -> {
                while (true) sink.write(ByteBuffer.allocate(4096));
            };
            assertEndedBy(pipe.source()::close, flood.callable(), IOException.class);
        }
    }

    static DatagramChannel datagramChannel() throws IOException {
        return DatagramChannel.open().bind(Connection.ANY_PORT);
    }

    static ByteBuffer oneByte(int value) {
        return ByteBuffer.wrap(new byte[] {(byte) value});
    }

    static int read(ReadableByteChannel channel) throws IOException {
        var buffer = ByteBuffer.allocate(1);
        return channel.read(buffer) < 0 ? -1 : buffer.get(0);
    }
}

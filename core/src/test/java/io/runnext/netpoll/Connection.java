package io.runnext.netpoll;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.SocketChannel;

/** Both ends of a loopback connection. Its buffers are small, so that writers soon wait. */
record Connection(Socket near, Socket far) implements AutoCloseable {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    static final int MORE_THAN_BUFFERS_HOLD = 1 << 20;
    private static final int BUFFER_BYTES = 64 << 10;

    static Connection ofSockets() throws IOException {
        return connect(new Socket());
    }

    /** The near end is a blocking channel's socket. */
    static Connection ofChannel() throws IOException {
        return connect(SocketChannel.open().socket());
    }

    static ServerSocket listen(int backlog) throws IOException {
        var listener = new ServerSocket();
        listener.setReceiveBufferSize(BUFFER_BYTES);
        listener.bind(ANY_PORT, backlog);
        return listener;
    }

    private static Connection connect(Socket near) throws IOException {
        near.setSendBufferSize(BUFFER_BYTES); // first, so that the near end takes the lowest free descriptor
        try (var listener = listen(1)) {
            near.setTcpNoDelay(true);
            near.connect(listener.getLocalSocketAddress());
            Socket far = listener.accept();
            far.setTcpNoDelay(true);
            return new Connection(near, far);
        }
    }

    /** Reads a byte at the near end. */
    int read() throws IOException {
        return near.getInputStream().read();
    }

    /** Sends a byte to the near end. */
    void feed(int value) throws IOException {
        far.getOutputStream().write(value);
    }

    /** Writes so much at the near end that it returns only if the far end reads. */
    int flood() throws IOException {
        near.getOutputStream().write(new byte[MORE_THAN_BUFFERS_HOLD]);
        return MORE_THAN_BUFFERS_HOLD;
    }

    /** Reads one flood at the far end. */
    void drain() throws IOException {
        far.getInputStream().skipNBytes(MORE_THAN_BUFFERS_HOLD);
    }

    /** Closes the far end with a reset. */
    void reset() throws IOException {
        far.setSoLinger(true, 0);
        far.close();
    }

    @Override
    public void close() throws IOException {
        try (far) {
            near.close();
        }
    }
}

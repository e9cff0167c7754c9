package io.runnext.netpoll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.net.Socket;
import java.util.Random;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** TLS over sockets. The key comes from the {@code javax.net.ssl} properties. */
final class TlsBehaviours extends Behaviours {
    @Behaviour
    void aHandshakeIsFollowedByDataAndAnOrderlyEnd() throws Exception {
        byte[] sent = new byte[Connection.MORE_THAN_BUFFERS_HOLD];
        new Random(1).nextBytes(sent);
        try (var connection = secureConnection()) {
            Task<byte[]> reader =
                    waiting(() -> connection.far().getInputStream().readAllBytes());
            connection.near().getOutputStream().write(sent);
            connection.near().shutdownOutput();
            assertArrayEquals(sent, reader.join());
        }
    }

    @Behaviour
    void aReadTimesOutAndLeavesTheSessionUsable() throws Exception {
        try (var connection = secureConnection()) {
            connection.near().setSoTimeout(BRIEF_MILLIS);
            SocketBehaviours.assertTimesOut(connection::read);

            connection.near().setSoTimeout(0);
            Task<Integer> reader = waiting(connection::read);
            connection.feed(7);
            assertThat(reader.join()).isEqualTo(7);
        }
    }

    @Behaviour
    void anInterruptEndsAHandshake() throws Exception {
        try (var connection = Connection.ofSockets()) {
            assertInterruptible(secure(connection.far(), false)::startHandshake, IOException.class);
        }
    }

    private Connection secureConnection() throws Exception {
        var plain = Connection.ofSockets();
        SSLSocket client = secure(plain.near(), true);
        SSLSocket server = secure(plain.far(), false);
        Task<Void> greeting = waitingDo(server::startHandshake);
        client.startHandshake();
        greeting.join();
        return new Connection(client, server);
    }

    private static SSLSocket secure(Socket socket, boolean client) throws IOException {
        var factory = (SSLSocketFactory) SSLSocketFactory.getDefault();
        var secure = (SSLSocket) factory.createSocket(socket, "127.0.0.1", socket.getPort(), true);
        secure.setUseClientMode(client);
        return secure;
    }
}

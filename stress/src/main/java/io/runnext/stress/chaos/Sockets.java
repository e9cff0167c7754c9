package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Go;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Echoes over loopback connections that come and go, so that descriptor numbers recur. */
final class Sockets {
    private Sockets() {}

    static void start(Round round, SplittableRandom random) throws IOException {
        ServerSocket server = listen(round);
        int clients = 1 + random.nextInt(4);
        int connections = 1 + random.nextInt(4);
        round.start(Round.Cast.GOROUTINE, random, own -> {
            for (int i = 0; i < clients * connections; i++) {
                Socket accepted = server.accept();
                round.start(own, _ -> {
                    try (accepted) {
                        accepted.setTcpNoDelay(true);
                        accepted.getInputStream().transferTo(accepted.getOutputStream());
                    }
                });
            }
        });
        for (int i = 0; i < clients; i++) {
            round.start(random, own -> {
                for (int connection = 0; connection < connections; connection++) converse(round, own, server);
            });
        }
    }

    /** Makes the scheduler open its poller, in which a machine then sleeps instead of parking. */
    static void openPoller(Round round, SplittableRandom random) throws IOException {
        ServerSocket server = listen(round);
        server.setSoTimeout(1);
        round.start(Round.Cast.GOROUTINE, random, _ -> failsWith(SocketTimeoutException.class, server::accept));
    }

    private static ServerSocket listen(Round round) throws IOException {
        var server = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
        round.atEnd(server::close);
        return server;
    }

    private static void converse(Round round, SplittableRandom random, ServerSocket server) throws Exception {
        try (var socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
            socket.setTcpNoDelay(true);
            InputStream in = socket.getInputStream();
            for (int i = random.nextInt(20); i > 0; i--) {
                byte[] message = new byte[1 + random.nextInt(2000)];
                random.nextBytes(message);
                socket.getOutputStream().write(message);
                check(Arrays.equals(message, in.readNBytes(message.length)), "an echo differs");
                Pauses.sometimes(random);
                round.advance();
            }
            if (random.nextBoolean()) {
                socket.setSoTimeout(1);
                failsWith(SocketTimeoutException.class, in::read);
            } else {
                round.start(random, own -> {
                    Go.sleep(Pauses.upTo(own, 500));
                    socket.close();
                });
                failsWith(SocketException.class, in::read);
            }
        }
    }

    private static void failsWith(Class<? extends IOException> expected, Go.Body wait) throws Exception {
        try {
            wait.run();
        } catch (IOException e) {
            if (expected.isInstance(e)) return;
            throw e;
        }
        throw new AssertionError("a wait for a silent socket ended");
    }
}

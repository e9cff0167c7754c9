package io.runnext.netpoll;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Answers each byte with a byte, on one virtual thread for each connection. */
final class EchoServer {
    private EchoServer() {}

    /** Echoes, and prints a numbered census of threads and descriptors for each byte on standard input. */
    public static void main(String[] arguments) throws IOException {
        System.out.println("port " + start(IntUnaryOperator.identity()).getLocalPort() + ".");
        for (int census = 1; System.in.read() >= 0; census++) {
            List<String> threads = Thread.getAllStackTraces().keySet().stream()
                    .map(Thread::getName)
                    .toList();
            System.out.println("census " + census + ": " + openDescriptors() + " descriptors, threads " + threads);
        }
    }

    static ServerSocket start(IntUnaryOperator answer) throws IOException {
        ServerSocket listener = Connection.listen(4096);
        Task.start(Thread.ofVirtual().factory(), () -> {
            while (true) {
                Socket socket = listener.accept();
                Thread.startVirtualThread(() -> serve(socket, answer));
            }
        });
        return listener;
    }

    static long openDescriptors() {
        return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount();
    }

    private static void serve(Socket socket, IntUnaryOperator answer) {
        try (socket) {
            var in = socket.getInputStream();
            for (int value = in.read(); value >= 0; value = in.read()) {
                socket.getOutputStream().write(answer.applyAsInt(value));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

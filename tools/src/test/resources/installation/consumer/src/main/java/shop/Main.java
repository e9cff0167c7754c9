package shop;

import static io.runnext.Go.go;
import static io.runnext.Go.select;
import static io.runnext.Go.timeout;

import io.runnext.Channel;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;

/** Uses a channel, a timer and a socket, then says which scheduler runs an ordinary virtual thread. */
public class Main {
    public static void main(String[] arguments) throws Exception {
        Channel<Integer> answers = Channel.unbuffered();
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            go(() -> {
                try (Socket socket = server.accept()) {
                    answers.send(socket.getInputStream().read());
                }
            });
            go(() -> {
                Thread.sleep(50); // so that accept usually has to wait
                try (var socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                    socket.getOutputStream().write(42);
                }
            });
            int answer = select(answers.onReceive(value -> value), timeout(Duration.ofMinutes(1), () -> -1));
            System.out.println("answer " + answer);
        }
        Thread.startVirtualThread(() -> System.out.println(Thread.currentThread())).join();
    }
}

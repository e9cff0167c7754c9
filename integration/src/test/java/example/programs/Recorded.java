package example.programs;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;

/** Records one virtual thread that is pinned, sleeps and reads from a socket, into the file that the argument names. */
public final class Recorded {
    private Recorded() {}

    public static void main(String[] arguments) throws Exception {
        try (var recording = new Recording();
                var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var reading = new Socket(listener.getInetAddress(), listener.getLocalPort());
                var writing = listener.accept()) {
            for (String event : List.of(
                    "VirtualThreadStart", "VirtualThreadEnd", "VirtualThreadPinned", "ThreadSleep", "SocketRead")) {
                recording.enable("jdk." + event).withThreshold(Duration.ZERO);
            }
            recording.start();
            var task = new FutureTask<>(() -> {
                Threads.pinned(() -> LockSupport.parkNanos(30_000_000));
                Thread.sleep(10);
                return reading.getInputStream().read();
            });
            Thread thread = Thread.ofVirtual().name("recorded").start(task);
            while (thread.isAlive() && thread.getState() != Thread.State.WAITING) Thread.sleep(1);
            writing.getOutputStream().write(1);
            task.get();
            thread.join();
            recording.dump(Path.of(arguments[0]));
        }
    }
}

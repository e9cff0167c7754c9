import static io.runnext.Go.go;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.runnext.Channel;
import io.runnext.Scope;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sends each line that a client types to every client. One that reads too slowly misses lines, and is told how many,
 * instead of holding up the room.
 *
 * <pre>./runnext run examples/ChatServer.java [PORT]
 * nc localhost PORT</pre>
 */
public final class ChatServer {
    private static final int BACKLOG_LINES = 64;

    private final Set<Guest> room = ConcurrentHashMap.newKeySet();

    private ChatServer() {}

    public static void main(String[] args) throws IOException {
        int port = args.length > 0 ? Integer.parseInt(args[0]) : 0;
        var chat = new ChatServer();
        try (var server = new ServerSocket(port, 0, InetAddress.getLoopbackAddress())) {
            System.out.println("listening on port " + server.getLocalPort());
            for (long number = 1; ; number++) {
                var guest = new Guest("guest" + number, server.accept());
                go(() -> chat.serve(guest));
            }
        }
    }

    /** Whichever direction fails first cancels the other, which ends its socket wait. */
    private void serve(Guest guest) throws Exception {
        room.add(guest);
        try (guest.socket;
                Scope scope = Scope.open()) {
            broadcast("* " + guest.name + " joined");
            scope.go(guest::deliver);
            scope.go(() -> listenTo(guest));
            scope.join();
        } catch (IOException e) {
            System.out.println(guest.name + ": " + e.getMessage());
        } finally {
            room.remove(guest);
            broadcast("* " + guest.name + " left");
        }
    }

    private void listenTo(Guest guest) throws IOException {
        var in = new BufferedReader(new InputStreamReader(guest.socket.getInputStream(), UTF_8));
        for (String line; (line = in.readLine()) != null; ) broadcast(guest.name + ": " + line);
        guest.outbox.close();
    }

    private void broadcast(String line) {
        for (Guest guest : room) {
            if (guest.outbox.offer(line) == Channel.Offer.FULL) guest.missed.incrementAndGet();
        }
    }

    private static final class Guest {
        final String name;
        final Socket socket;
        final Channel<String> outbox = Channel.buffered(BACKLOG_LINES);
        final AtomicLong missed = new AtomicLong();

        Guest(String name, Socket socket) {
            this.name = name;
            this.socket = socket;
        }

        void deliver() throws IOException {
            socket.setTcpNoDelay(true);
            var out = new OutputStreamWriter(socket.getOutputStream(), UTF_8);
            for (String line : outbox) {
                out.write(line + "\n");
                if (outbox.size() > 0) continue;
                long count = missed.getAndSet(0);
                if (count > 0) out.write("* you missed " + count + " lines\n");
                out.flush();
            }
        }
    }
}

package io.runnext.internal.diagnostics.http;

import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.support.Background;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * Serves the debug pages on loopback, one request to a connection, on platform threads that need no processor.
 *
 * <p>The JDK's own HTTP server would change the application: starting it starts {@code java.util.logging} and freezes
 * the {@code sun.net.httpserver} settings, both before {@code main} under the agent.
 */
public final class DebugServer implements Closeable {
    private static final int MOST_CONNECTIONS = 16;
    private static final int SILENCE_MILLIS = 5_000;
    private static final int MOST_DISCARDED_BYTES = 1 << 20;
    private static final long RETRY_NANOS = 100_000_000;

    private final ServerSocket listener;
    private final Pages pages;
    private final Semaphore room = new Semaphore(MOST_CONNECTIONS);

    /** Listens at once. Port zero takes any free one. */
    public DebugServer(int port, SchedulerCore scheduler) throws IOException {
        pages = new Pages(scheduler);
        listener = ServerSocketChannel.open(StandardProtocolFamily.INET).socket();
        try {
            listener.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port));
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    public void start() {
        Background.start("runnext-http", this::acceptAll);
    }

    public String address() {
        return "http://127.0.0.1:" + listener.getLocalPort() + "/debug/pprof/";
    }

    /** Stops listening. */
    @Override
    public void close() throws IOException {
        listener.close();
    }

    /** Past the limit, clients wait in the listener's backlog. */
    private void acceptAll() {
        while (!listener.isClosed()) {
            room.acquireUninterruptibly();
            try {
                handOver(listener.accept());
            } catch (IOException | OutOfMemoryError e) {
                room.release();
                LockSupport.parkNanos(RETRY_NANOS); // descriptors, threads or memory may come back
            }
        }
    }

    private void handOver(Socket client) throws IOException {
        try {
            Background.start("runnext-http-request", () -> converse(client));
        } catch (OutOfMemoryError noThread) {
            client.close();
            throw noThread;
        }
    }

    private void converse(Socket client) {
        try (client) {
            client.setSoTimeout(SILENCE_MILLIS);
            InputStream in = new BufferedInputStream(client.getInputStream());
            answer(in, new Response(client.getOutputStream()));
            client.shutdownOutput();
            in.readNBytes(MOST_DISCARDED_BYTES); // closing over unread input would reset the connection
        } catch (IOException | OutOfMemoryError _) {
            // The client has gone or fallen silent, or there is no room to answer it.
        } catch (IllegalArgumentException e) {
            if (!(e.getCause() instanceof OutOfMemoryError)) throw e; // closing met the JVM's shared error too
        } finally {
            room.release();
        }
    }

    private void answer(InputStream in, Response response) throws IOException {
        try {
            serve(Request.read(in), response);
        } catch (Refusal refusal) {
            response.refuse(refusal);
        }
    }

    private void serve(Request request, Response response) throws Refusal {
        try {
            pages.serve(request, response);
        } catch (IOException | IllegalStateException | InterruptedException e) {
            throw new Refusal("500 Internal Server Error", String.valueOf(e.getMessage()));
        }
    }
}

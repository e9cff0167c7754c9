package io.runnext.netpoll;

import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Child;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An idle connection costs a descriptor and a parked virtual thread, and nothing else. */
class IdleConnectionsTest {
    /** These start with the first slow run or short wait, whenever that comes, and end by themselves. */
    private static final Set<String> PASSING_THREADS = Set.of("runnext-sampler", "runnext-setup");

    private final List<Socket> open = new ArrayList<>();
    private Child server;
    private int port;
    private int censuses;

    private record Census(List<String> threads, int descriptors) {}

    @Test
    void eightThousandIdleConnectionsNeedNoMoreThreadsAndLeakNoDescriptors() throws Exception {
        // A loaded machine stalls carriers, and spares would then be started however few connections there are.
        server = Setting.AGENT
                .java()
                .add("-Drunnext.maxprocs=2", "-Drunnext.maxthreads=2")
                .main(EchoServer.class)
                .start();
        port = Integer.parseInt(server.awaitOutput("port (\\d+)\\.").group(1));
        List<Socket> busy = connect(100);
        exchange(busy, 100);
        Census alone = census();

        List<Socket> idle = connect(8000);
        exchange(busy, 100);
        Census beside = census();
        exchange(idle, 1);

        assertThat(beside.threads())
                .isSubsetOf(alone.threads())
                .hasSizeLessThanOrEqualTo(alone.threads().size());
        assertThat(beside.descriptors()).isGreaterThan(8100);
        for (Socket socket : idle) socket.close();
        while (census().descriptors() > alone.descriptors()) Thread.sleep(10);
        assertThat(server.err()).doesNotContain("Exception");
    }

    @AfterEach
    void stop() throws IOException {
        if (server != null) server.close();
        for (Socket socket : open) socket.close();
    }

    /** Returns connections that the server has answered once. */
    private List<Socket> connect(int count) throws IOException {
        List<Socket> sockets = new ArrayList<>();
        while (sockets.size() < count) {
            // A hundred at a time fit the shortest usual backlog.
            for (int batch = 0; batch < 100; batch++) open.add(new Socket(InetAddress.getLoopbackAddress(), port));
            List<Socket> latest = open.subList(open.size() - 100, open.size());
            exchange(latest, 1);
            sockets.addAll(latest);
        }
        return sockets;
    }

    private static void exchange(List<Socket> sockets, int rounds) throws IOException {
        for (int round = 0; round < rounds; round++) {
            for (Socket socket : sockets) socket.getOutputStream().write(socket.getLocalPort() + round);
            for (Socket socket : sockets)
                assertThat(socket.getInputStream().read()).isEqualTo((socket.getLocalPort() + round) & 0xff);
        }
    }

    private Census census() throws IOException, InterruptedException {
        var input = server.process().getOutputStream();
        input.write(0);
        input.flush();
        Matcher found = server.awaitOutput("census " + ++censuses + ": (\\d+) descriptors, threads \\[(.*)]");
        List<String> lasting = Stream.of(found.group(2).split(", "))
                .filter(not(PASSING_THREADS::contains))
                .toList();
        return new Census(lasting, Integer.parseInt(found.group(1)));
    }
}

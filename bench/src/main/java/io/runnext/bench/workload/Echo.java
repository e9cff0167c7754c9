package io.runnext.bench.workload;

import io.runnext.bench.plan.Parameters;
import io.runnext.bench.toolkit.Toolkit;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Small messages over loopback TCP, with both ends in this process. Connecting and closing are not timed. */
final class Echo<C, G> extends Family<C, G> {
    Echo(Toolkit<C, G> kit, Parameters parameters) {
        super(kit, parameters);
    }

    long echo(Meter meter) throws InterruptedException, IOException {
        int connections = parameters.get("connections");
        int trips = parameters.get("trips");
        int size = parameters.get("bytes");
        Socket[] clients = new Socket[connections];
        Socket[] servers = new Socket[connections];
        try (var listener = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
            for (int i = 0; i < connections; i++) {
                clients[i] = new Socket(listener.getInetAddress(), listener.getLocalPort());
                servers[i] = listener.accept();
                clients[i].setTcpNoDelay(true); // as Go does by default
                servers[i].setTcpNoDelay(true);
            }
        }
        G answering = start(new long[connections], index -> answer(servers[index], size));
        meter.start();
        long total = each(connections, index -> ask(clients[index], index, trips, size));
        meter.stop((long) connections * trips);
        for (Socket client : clients) {
            client.close();
        }
        kit.await(answering);
        return total;
    }

    private static long ask(Socket socket, int index, int trips, int size) throws IOException {
        InputStream in = socket.getInputStream();
        OutputStream out = socket.getOutputStream();
        byte[] request = new byte[size];
        byte[] reply = new byte[size];
        long total = 0;
        for (int i = 0; i < trips; i++) {
            request[size - 1] = (byte) (index + i);
            out.write(request);
            if (in.readNBytes(reply, 0, size) < size) throw new EOFException("the echo ended early");
            total += Byte.toUnsignedInt(reply[size - 1]);
        }
        return total;
    }

    private static long answer(Socket socket, int size) throws IOException {
        try (socket) {
            InputStream in = socket.getInputStream();
            OutputStream out = socket.getOutputStream();
            byte[] buffer = new byte[size];
            for (int count; (count = in.read(buffer)) >= 0; ) {
                out.write(buffer, 0, count);
            }
            return 0;
        }
    }
}

package io.runnext.bench.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import io.runnext.bench.workload.Work;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.Executors;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Fields;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** A small JSON service on Jetty, with a virtual thread for each request and no line of runnext. */
public final class Service extends Handler.Abstract {
    private final Gson gson = new Gson();

    private Service() {}

    /** Prints its loopback port, and answers until standard input ends. */
    public static void serve() throws Exception {
        var threads = new QueuedThreadPool();
        threads.setVirtualThreadsExecutor(Executors.newVirtualThreadPerTaskExecutor());
        var server = new Server(threads);
        var connector = new ServerConnector(server);
        connector.setHost("127.0.0.1");
        connector.setAcceptQueueSize(4096);
        server.addConnector(connector);
        server.setHandler(new Service());
        server.start();
        System.out.println("{\"port\":" + connector.getLocalPort() + "}");
        System.in.transferTo(OutputStream.nullOutputStream());
        server.stop();
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        if (!Request.getPathInContext(request).equals("/item")) return false;
        if (!Thread.currentThread().isVirtual()) throw new IllegalStateException("not on a virtual thread");
        Fields query = Request.extractQueryParameters(request);
        long id = Long.parseLong(query.getValue("id"));
        var item = new Item(id, "item-" + id, Work.times(Integer.parseInt(query.getValue("work")), id));
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
        response.write(true, ByteBuffer.wrap(gson.toJson(item).getBytes(UTF_8)), callback);
        return true;
    }
}

package io.runnext.bench.workload;

import io.runnext.bench.plan.Parameters;
import io.runnext.bench.toolkit.Pipe;
import io.runnext.bench.toolkit.Toolkit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;

/**
 * A key-value server. A goroutine owns each shard, and clients ask and wait for the reply. Each client has its own
 * keys, so the replies do not depend on the schedule.
 */
final class Store<C, G> extends Family<C, G> {
    private enum Verb {
        GET,
        PUT,
        /** Gets a key, and has no reply while the key is absent. */
        WATCH
    }

    private record Request(Verb verb, long key, long value, Pipe<Long> reply) {}

    Store(Toolkit<C, G> kit, Parameters parameters) {
        super(kit, parameters);
    }

    long store(Meter meter) throws InterruptedException {
        int clients = parameters.get("clients");
        meter.start();
        var shards = new ArrayList<Pipe<Request>>();
        long[] sizes = new long[parameters.get("shards")];
        for (int i = 0; i < sizes.length; i++) shards.add(kit.pipe(parameters.get("buffer")));
        G owners = start(sizes, index -> serve(shards.get(index)));
        long total = each(clients, index -> ask(shards, index));
        for (Pipe<Request> shard : shards) shard.close(1);
        kit.await(owners);
        meter.stop((long) clients * parameters.get("requests"));
        return total + sum(sizes);
    }

    /** Replies with the key's value before the request, and returns how many keys there were in the end. */
    private static long serve(Pipe<Request> requests) throws InterruptedException {
        var values = new HashMap<Long, Long>();
        for (Request request; (request = requests.receive()) != null; ) {
            Long value = request.verb == Verb.PUT ? values.put(request.key, request.value) : values.get(request.key);
            if (value != null) request.reply.send(value);
            else if (request.verb != Verb.WATCH) request.reply.send(0L);
        }
        return values.size();
    }

    /** One request in four is a put. Now and then the client watches a key that nobody writes, and times out. */
    private long ask(List<Pipe<Request>> shards, int client) throws InterruptedException {
        int requests = parameters.get("requests");
        int keys = parameters.get("keys");
        int watchEvery = parameters.get("watch");
        Duration timeout = parameters.millis("timeout");
        Pipe<Long> reply = kit.pipe(1);
        long total = 0;
        long state = client + 1L;
        for (int i = 1; i <= requests; i++) {
            state = Work.once(state);
            long random = state >>> 1;
            long key = (long) client * keys + random % keys;
            Pipe<Request> shard = shards.get((int) (key % shards.size()));
            if ((i + client) % watchEvery == 0) {
                shard.send(new Request(Verb.WATCH, -1 - key, 0, reply));
                if (reply.receiveWithin(timeout) == null) total++;
            } else {
                shard.send(new Request((random >>> 32) % 4 == 0 ? Verb.PUT : Verb.GET, key, i, reply));
                total = total * 31 + Objects.requireNonNull(reply.receive());
            }
        }
        return total;
    }
}

package io.runnext.bench.workload;

import io.runnext.bench.plan.Parameters;
import io.runnext.bench.toolkit.Toolkit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;

/** Goroutines that talk through channels and locks. */
final class Messaging<C, G> extends Family<C, G> {
    Messaging(Toolkit<C, G> kit, Parameters parameters) {
        super(kit, parameters);
    }

    long pingpong(Meter meter) throws InterruptedException {
        return circle(meter, 2, parameters.get("trips"));
    }

    long ring(Meter meter) throws InterruptedException {
        int goroutines = parameters.get("goroutines");
        if (goroutines < 2) throw new IllegalArgumentException("a ring needs at least 2 goroutines");
        return circle(meter, goroutines, parameters.get("laps"));
    }

    private long circle(Meter meter, int goroutines, int laps) throws InterruptedException {
        meter.start();
        C first = kit.channel(0);
        C last = chain(first, goroutines - 1, 0);
        long token = 0;
        for (int lap = 0; lap < laps; lap++) {
            kit.send(first, token + 1);
            token = kit.receive(last);
        }
        endChain(first, last);
        meter.stop((long) goroutines * laps);
        return token;
    }

    long pipeline(Meter meter) throws InterruptedException {
        int items = parameters.get("items");
        int buffer = parameters.get("buffer");
        meter.start();
        C first = kit.channel(buffer);
        C last = chain(first, parameters.get("stages"), buffer);
        background(_ -> {
            produce(first, 1, items);
            kit.close(first, 1);
            return 0;
        });
        long total = 0;
        for (Long value; (value = kit.receiveOrNull(last)) != null; ) {
            total = total * 31 + value;
        }
        meter.stop(items);
        return total;
    }

    long workers(Meter meter) throws InterruptedException {
        int producers = parameters.get("producers");
        int workers = parameters.get("workers");
        int perProducer = parameters.get("jobs");
        meter.start();
        C jobs = kit.channel(parameters.get("buffer"));
        background(_ -> {
            each(producers, index -> produce(jobs, 1 + (long) index * perProducer, perProducer));
            kit.close(jobs, workers);
            return 0;
        });
        long total = each(workers, _ -> {
            long subtotal = 0;
            for (Long job; (job = kit.receiveOrNull(jobs)) != null; ) {
                subtotal += Work.once(job);
            }
            return subtotal;
        });
        meter.stop((long) producers * perProducer);
        return total;
    }

    long select(Meter meter) throws InterruptedException {
        int perChannel = parameters.get("items");
        meter.start();
        List<C> channels = new ArrayList<>();
        for (int i = 0; i < parameters.get("channels"); i++) {
            C channel = kit.channel(parameters.get("buffer"));
            long first = 1 + (long) i * perChannel;
            channels.add(channel);
            background(_ -> produce(channel, first, perChannel));
        }
        long items = (long) channels.size() * perChannel;
        long total = 0;
        for (long i = 0; i < items; i++) {
            total += kit.receiveAny(channels);
        }
        meter.stop(items);
        return total;
    }

    long timeouts(Meter meter) throws InterruptedException {
        int pairs = parameters.get("pairs");
        int requests = parameters.get("requests");
        Duration timeout = parameters.millis("timeout");
        meter.start();
        long total = each(pairs, index -> {
            C ask = kit.channel(0);
            C reply = chain(ask, 1, 0);
            long subtotal = 0;
            for (int i = 0; i < requests; i++) {
                kit.send(ask, (long) index + i);
                long value = kit.receiveWithin(reply, timeout);
                if (value == Toolkit.TIMED_OUT) throw new IllegalStateException("the time-out fired");
                subtotal += value;
            }
            endChain(ask, reply);
            return subtotal;
        });
        meter.stop((long) pairs * requests);
        return total;
    }

    long mutex(Meter meter) throws InterruptedException {
        int goroutines = parameters.get("goroutines");
        int locks = parameters.get("locks");
        Lock lock = kit.lock();
        long[] total = {0};
        meter.start();
        each(goroutines, index -> {
            long value = index + 1L;
            for (int i = 0; i < locks; i++) {
                value = Work.once(value);
                lock.lock();
                try {
                    total[0] += value;
                } finally {
                    lock.unlock();
                }
            }
            return 0;
        });
        meter.stop((long) goroutines * locks);
        return total[0];
    }

    /** Starts relays in a row, and returns the channel that the last one feeds. */
    private C chain(C first, int relays, int buffer) {
        C last = first;
        for (int i = 0; i < relays; i++) {
            C in = last;
            C out = kit.channel(buffer);
            kit.go(() -> relay(in, out));
            last = out;
        }
        return last;
    }

    /** Passes each value on, plus one, and then the closure. */
    private void relay(C in, C out) {
        try {
            for (Long value; (value = kit.receiveOrNull(in)) != null; ) {
                kit.send(out, value + 1);
            }
            kit.close(out, 1);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private void endChain(C first, C last) throws InterruptedException {
        kit.close(first, 1);
        if (kit.receiveOrNull(last) != null) throw new IllegalStateException("a value was left in the chain");
    }

    private long produce(C out, long first, int count) throws InterruptedException {
        for (int i = 0; i < count; i++) {
            kit.send(out, first + i);
        }
        return count;
    }
}

package io.runnext.bench.workload;

import io.runnext.bench.plan.Parameters;
import io.runnext.bench.toolkit.Pipe;
import io.runnext.bench.toolkit.Toolkit;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Breadth-first search of a random graph, level by level, with a goroutine for each chunk of the frontier. */
final class Graph<C, G> extends Family<C, G> {
    /** Each vertex's neighbours, one vertex after another. Made by the first iteration, outside its time. */
    private int[] edges = {};

    Graph(Toolkit<C, G> kit, Parameters parameters) {
        super(kit, parameters);
    }

    long graph(Meter meter) throws InterruptedException {
        int vertices = parameters.get("vertices");
        int degree = parameters.get("degree");
        int chunk = parameters.get("chunk");
        if (edges.length == 0) {
            edges = new int[Math.multiplyExact(vertices, degree)];
            Arrays.setAll(edges, edge -> (int) ((Work.once(edge + 1L) >>> 1) % vertices));
        }
        meter.start();
        var levels = new AtomicIntegerArray(vertices); // zero until a vertex is reached
        levels.set(0, 1);
        int[] queue = new int[vertices]; // every vertex reached, in order; the frontier is its end
        int head = 0;
        int tail = 1;
        for (int level = 2; head < tail; level++) {
            int chunks = Math.ceilDiv(tail - head, chunk);
            Pipe<int[]> found = kit.pipe(chunks);
            for (int i = 0; i < chunks; i++) {
                int from = head + i * chunk;
                int to = Math.min(from + chunk, tail);
                int next = level;
                kit.go(() -> send(found, expand(queue, from, to, degree, levels, next)));
            }
            head = tail;
            for (int i = 0; i < chunks; i++) {
                int[] reached = Objects.requireNonNull(found.receive());
                System.arraycopy(reached, 0, queue, tail, reached.length);
                tail += reached.length;
            }
        }
        meter.stop(vertices);

        long checksum = 0;
        for (int vertex = 0; vertex < vertices; vertex++) checksum += (vertex + 1L) * levels.get(vertex);
        return checksum;
    }

    /** Returns the neighbours that this call was the first to reach. */
    private int[] expand(int[] queue, int from, int to, int degree, AtomicIntegerArray levels, int level) {
        int[] reached = new int[(to - from) * degree];
        int count = 0;
        for (int i = from; i < to; i++) {
            int first = queue[i] * degree;
            for (int edge = first; edge < first + degree; edge++) {
                int neighbour = edges[edge];
                if (levels.get(neighbour) == 0 && levels.compareAndSet(neighbour, 0, level)) {
                    reached[count++] = neighbour;
                }
            }
        }
        return Arrays.copyOf(reached, count);
    }

    private static void send(Pipe<int[]> found, int[] reached) {
        try {
            found.send(reached);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}

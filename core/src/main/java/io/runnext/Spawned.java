package io.runnext;

import io.runnext.internal.scheduler.Goroutine;
import java.util.Objects;

/** A goroutine that nobody waits for. */
final class Spawned extends Goroutine {
    private final Go.Body body;

    Spawned(Go.Body body) {
        this.body = Objects.requireNonNull(body, "body");
    }

    @Override
    protected void run() throws Exception {
        body.run();
    }

    @Override
    public Object body() {
        return body;
    }
}

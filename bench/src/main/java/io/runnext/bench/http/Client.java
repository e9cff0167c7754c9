package io.runnext.bench.http;

import io.runnext.bench.plan.Parameters;
import java.io.IOException;
import java.time.Duration;

/** Puts load on a service's loopback port. */
public interface Client {
    /** Keeps the service busy for so long. */
    void warmUp(int port, Parameters parameters, Duration duration) throws IOException, InterruptedException;

    /** Applies the load that counts. */
    Load measure(int port, Parameters parameters) throws IOException, InterruptedException;
}

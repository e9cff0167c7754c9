package io.runnext.bench;

import io.runnext.bench.http.Service;
import io.runnext.bench.plan.Parameters;
import io.runnext.bench.plan.Side;
import io.runnext.bench.plan.Size;
import io.runnext.bench.plan.Workload;
import io.runnext.bench.toolkit.Toolkit;
import io.runnext.bench.workload.Iterations;
import java.util.List;
import java.util.Locale;

/** The process of one Java side of one workload. It prints one line of JSON for each iteration. */
public final class Worker {
    private Worker() {}

    /** Takes {@code SIDE WORKLOAD [name=value...]}. The JVM's options must suit the side. */
    public static void main(String[] arguments) throws Exception {
        if (arguments.length < 2) {
            System.err.println("Usage: Worker SIDE WORKLOAD [iterations=N] [name=value...]");
            System.exit(2);
        }
        // Others wait for the goroutine that failed, and would do so for ever.
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Side side = Side.valueOf(arguments[0].toUpperCase(Locale.ROOT));
        Workload workload = Workload.valueOf(arguments[1].toUpperCase(Locale.ROOT));
        var changes = Parameters.parse(List.of(arguments).subList(2, arguments.length));
        Parameters parameters = Parameters.of(workload, Size.SMALL).with(changes);
        changes.keySet().forEach(parameters::get); // refuses a name that the workload lacks
        if (workload.isService()) {
            System.setProperty("slf4j.internal.verbosity", "ERROR"); // Jetty has no logger, on purpose
            Service.serve();
        } else {
            new Iterations(workload, Toolkit.of(side, parameters.get("procs")), parameters)
                    .run(sample -> System.out.println(sample.toJson()));
        }
    }
}

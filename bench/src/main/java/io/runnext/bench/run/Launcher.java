package io.runnext.bench.run;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.runnext.bench.Worker;
import io.runnext.bench.http.Client;
import io.runnext.bench.http.Load;
import io.runnext.bench.plan.Parameters;
import io.runnext.bench.plan.Side;
import io.runnext.bench.plan.Workload;
import io.runnext.bench.workload.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Measures one side of one workload in a fresh process.
 *
 * @param root the checkout
 * @param ourJvmOptions more options for the JVMs that run on runnext's scheduler
 * @param limit how long a process may live
 * @param clients the load for each service workload
 */
public record Launcher(Path root, List<String> ourJvmOptions, Duration limit, Map<Workload, Client> clients)
        implements Runner.Measurer {
    private static final Gson GSON = new Gson();

    @Override
    public Run measure(Workload workload, Side side, Parameters parameters)
            throws IOException, InterruptedException, NoResultException {
        var builder = new ProcessBuilder(command(workload, side, parameters));
        builder.environment().put("GOMAXPROCS", String.valueOf(parameters.get("procs")));
        try (var child = new ChildProcess(builder, limit)) {
            try {
                Client client = clients.get(workload);
                return client == null ? collect(child) : drive(child, client, workload, parameters);
            } catch (IOException e) {
                throw child.failure(e.toString());
            }
        }
    }

    private List<String> command(Workload workload, Side side, Parameters parameters) {
        var command = new ArrayList<String>();
        if (side == Side.GO) {
            command.add(Programs.goSide(root).toString());
        } else {
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            command.addAll(side.jvmOptions(root.resolve("core/target/runnext.jar")));
            command.add("--enable-native-access=ALL-UNNAMED"); // for the CPU clock
            String procs = side.isOurs() ? "runnext.maxprocs" : "jdk.virtualThreadScheduler.parallelism";
            command.add("-D" + procs + "=" + parameters.get("procs"));
            if (side.isOurs()) {
                command.add("-Drunnext.required=true"); // never measure the stock scheduler in our name
                command.addAll(ourJvmOptions);
            }
            command.addAll(List.of("-cp", System.getProperty("java.class.path"), Worker.class.getName()));
            command.add(side.toString());
        }
        command.add(workload.toString());
        command.addAll(parameters.words());
        return command;
    }

    private static Run collect(ChildProcess child) throws IOException, InterruptedException, NoResultException {
        var lines = new ArrayList<String>();
        for (String line; (line = child.nextJson()) != null; ) {
            lines.add(line); // parsed later, so that this JVM is quiet meanwhile
        }
        child.finish();
        return Run.of(
                lines.stream().map(line -> GSON.fromJson(line, Sample.class)).toList());
    }

    private static Run drive(ChildProcess child, Client client, Workload workload, Parameters parameters)
            throws IOException, InterruptedException, NoResultException {
        String announcement = child.nextJson();
        if (announcement == null) throw child.failure("the service did not start");
        int port = GSON.fromJson(announcement, JsonObject.class).get("port").getAsInt();
        client.warmUp(port, parameters, parameters.millis("warmup"));
        long cpuBefore = child.cpuNanos();
        Load load = client.measure(port, parameters);
        double cpu = (double) (child.cpuNanos() - cpuBefore) / (double) load.requests();
        child.finish();
        double wall = (double) load.nanos() / (double) load.requests();
        return workload == Workload.HTTP
                ? new Run(1e9 / wall, wall, cpu, null, null, load.p99Millis(), load.checksum())
                : new Run(load.p99Millis(), wall, cpu, null, null, null, load.checksum());
    }
}

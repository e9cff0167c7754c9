package io.runnext.bench.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.runnext.bench.run.Cell;
import io.runnext.bench.run.Results;
import io.runnext.bench.run.Row;
import io.runnext.bench.run.Run;
import java.util.List;

/** The results for other programs: every run, and the medians and leads that follow from them. */
public final class Json {
    private static final Gson GSON = new GsonBuilder().setPrettyPrinting().create();

    private Json() {}

    /** One document for all numbers of Ps. */
    public static String render(List<Results> all) {
        var document = new JsonObject();
        document.addProperty("java", Runtime.version().toString());
        document.addProperty("cpus", Runtime.getRuntime().availableProcessors());
        var sweep = new JsonArray();
        all.forEach(results -> sweep.add(of(results)));
        document.add("results", sweep);
        return GSON.toJson(document) + "\n";
    }

    private static JsonObject of(Results results) {
        var means = new JsonObject();
        results.ourSides()
                .forEach(side -> results.meanLead(side).ifPresent(mean -> means.addProperty(side.toString(), mean)));
        var workloads = new JsonObject();
        results.rows().forEach(row -> workloads.add(row.workload().toString(), of(row)));
        var json = new JsonObject();
        json.addProperty("procs", results.procs());
        json.add("meanLead", means);
        json.add("workloads", workloads);
        return json;
    }

    private static JsonObject of(Row row) {
        var sides = new JsonObject();
        row.cells().forEach(cell -> sides.add(cell.side().toString(), of(row, cell)));
        var json = new JsonObject();
        json.addProperty("unit", row.workload().unit());
        json.addProperty("target", row.workload().target());
        json.add("parameters", GSON.toJsonTree(row.parameters()));
        json.add("sides", sides);
        return json;
    }

    private static JsonObject of(Row row, Cell cell) {
        var json = new JsonObject();
        json.addProperty("outcome", cell.outcome().label());
        cell.spread(Run::figure).ifPresent(spread -> json.add("figure", GSON.toJsonTree(spread)));
        if (cell.side().isOurs()) {
            row.lead(cell.side()).ifPresent(lead -> json.addProperty("lead", lead));
            json.addProperty("target", row.workload().target(cell.side()));
        }
        json.add("runs", GSON.toJsonTree(cell.runs()));
        return json;
    }
}

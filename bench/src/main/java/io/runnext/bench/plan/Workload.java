package io.runnext.bench.plan;

import java.util.Locale;

/** One row of the table. The first parameter of each is its size, which the large size multiplies by ten. */
public enum Workload {
    SPAWN("ns/goroutine", 5, "goroutines=100000"),
    TREE("ns/leaf", 2.5, "leaves=100000 fanout=10"),
    PINGPONG("ns/hop", 1.2, "trips=50000"),
    RING("ns/hop", 1.3, "laps=200 goroutines=500"),
    PIPELINE("ns/item", 2, "items=100000 stages=3 buffer=128"),
    WORKERS("ns/job", 2, "jobs=50000 producers=4 workers=32 buffer=256"),
    SELECT("ns/item", 2.5, "items=25000 channels=4 buffer=128"),
    TIMEOUTS("ns/request", 3, "requests=250 pairs=200 timeout=60000"),
    MUTEX("ns/lock", 1.3, "locks=20000 goroutines=32"),
    SLEEPERS("CPU ns/sleep", 2.5, "goroutines=20000 sleeps=8 shortest=5 spread=20"),
    ECHO("ns/round trip", 1.4, "connections=100 trips=100 bytes=64"),
    LOGS("ns/line", 1, "lines=200000 batch=32 parsers=4 buffer=16"),
    STORE("ns/request", 1, "requests=2000 clients=64 shards=8 keys=256 buffer=64 watch=1000 timeout=1"),
    GRAPH("ns/vertex", 1, "vertices=200000 degree=8 chunk=64"),
    PARKED("bytes each", 1.2, "goroutines=50000"),
    NAP("us late, median", 2, "sleeps=200 micros=50"),
    HOGS("ms late, p99", 10, "sleeps=100 micros=1000 hogs=3 patience=1000"),
    TRICKLE("CPU %", 1, "tasks=600 micros=1000"),
    IDLE("CPU %", 1, "millis=600 tasks=100"),
    HTTP("requests/s", 1.2, "connections=32"),
    MIXED("ms, p99", 10, "requests=2000 rate=300 percent=2 millis=50 connections=64");

    /** The lead that the geometric mean of the eleven throughput rows is to reach. */
    public static final double MEAN_TARGET = 2;

    private static final double HOGS_TARGET_WITHOUT_AGENT = 3;

    private final String unit;
    private final double target;
    private final String defaults;

    Workload(String unit, double target, String defaults) {
        this.unit = unit;
        this.target = target;
        this.defaults = defaults;
    }

    /** What the figure counts. */
    public String unit() {
        return unit;
    }

    /** The lead to reach. */
    public double target() {
        return target;
    }

    /** The lead that one side is to reach. Without the agent a loop cannot be preempted, only lose its processor. */
    public double target(Side side) {
        return this == HOGS && side == Side.LIBRARY ? HOGS_TARGET_WITHOUT_AGENT : target;
    }

    /** The parameters at the small size, as {@code name=value} words. */
    public String defaults() {
        return defaults;
    }

    /** Whether this is one of the eleven rows in the geometric mean. */
    public boolean isThroughput() {
        return compareTo(ECHO) <= 0;
    }

    /** Whether this is a small program, rather than one operation in a loop. */
    public boolean isProgram() {
        return this == LOGS || this == STORE || this == GRAPH;
    }

    /** Whether the side is a server, which the runner puts under load. */
    public boolean isService() {
        return this == HTTP || this == MIXED;
    }

    /** How many times better the first figure is than the second. */
    public double lead(double ours, double theirs) {
        return this == HTTP ? ours / theirs : theirs / ours;
    }

    /** Whether the lead is taken over this side. Go's server is another program, so it is only a reference. */
    public boolean competesWith(Side side) {
        return isService() ? side == Side.JDK : side.isPeer();
    }

    /** Whether the side can run this workload, and would not merely repeat another side. */
    public boolean runsOn(Side side) {
        return switch (side) {
            case GO, AGENT -> true;
            case JDK -> this != SELECT; // java.util.concurrent has no select
            case JOX -> usesChannels();
            case LIBRARY, GLOBAL -> !isService();
            case PLATFORM -> this == MUTEX || (usesChannels() && this != TREE && this != GRAPH && this != PARKED);
        };
    }

    private boolean usesChannels() {
        return switch (this) {
            case TREE, PINGPONG, RING, PIPELINE, WORKERS, SELECT, TIMEOUTS, LOGS, STORE, GRAPH, PARKED -> true;
            default -> false;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

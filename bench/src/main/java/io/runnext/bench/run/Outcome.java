package io.runnext.bench.run;

/** How the runs of one side on one workload ended. */
public enum Outcome {
    FINISHED("finished"),
    STARVED("never wakes"),
    TIMED_OUT("timed out"),
    FAILED("failed");

    private final String label;

    Outcome(String label) {
        this.label = label;
    }

    /** The words for a table. */
    public String label() {
        return label;
    }
}

package io.runnext.bench.plan;

/** The two sizes of every workload. */
public enum Size {
    SMALL(1),
    LARGE(10);

    final int factor;

    Size(int factor) {
        this.factor = factor;
    }
}

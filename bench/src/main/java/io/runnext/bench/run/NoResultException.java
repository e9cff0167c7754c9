package io.runnext.bench.run;

/** A process gave no figure. The other sides and workloads still run. */
public final class NoResultException extends Exception {
    private final Outcome outcome;

    NoResultException(Outcome outcome, String reason) {
        super(reason);
        this.outcome = outcome;
    }

    Outcome outcome() {
        return outcome;
    }
}

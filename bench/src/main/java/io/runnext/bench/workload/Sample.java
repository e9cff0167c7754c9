package io.runnext.bench.workload;

/**
 * One iteration, as a process reports it.
 *
 * @param measured false during the warm-up
 * @param figure the result, in the workload's unit
 * @param wall nanoseconds of wall time for each operation
 * @param cpu nanoseconds of the whole process's CPU time for each operation
 * @param checksum what the iteration computed
 * @param starved whether it ended only because a watchdog stepped in, so that the figure means nothing
 */
public record Sample(boolean measured, double figure, double wall, double cpu, long checksum, boolean starved) {
    /** By hand, because a JSON library would keep the JIT compiler busy beside the measurement. */
    public String toJson() {
        return "{\"measured\":" + measured + ",\"figure\":" + (float) figure + ",\"wall\":" + (float) wall + ",\"cpu\":"
                + (float) cpu + ",\"checksum\":" + checksum + ",\"starved\":" + starved + "}";
    }
}

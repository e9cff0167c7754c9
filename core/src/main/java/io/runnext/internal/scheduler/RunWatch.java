package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Linux;
import io.runnext.internal.jdk.NativeCalls;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sysmon's notes on one machine's current run: how old it is, and whether it computes or is blocked. Nothing here needs
 * the machine's co-operation or a safepoint. Only sysmon uses it.
 */
final class RunWatch {
    /** A thread that uses this much processor time between two probes is computing, even in native code. */
    private static final long BUSY_CPU_NANOS = 30_000;

    /** One that seems runnable is blocked once it has used none for this long; it may just have had no core. */
    private static final long STALLED_NANOS = 500_000_000;

    private static final long REPROBE_NANOS = 10_000_000;

    private static volatile @Nullable ThreadMXBean threads;

    private enum Verdict {
        UNKNOWN,
        COMPUTING,
        BLOCKED
    }

    final Machine machine;

    /** Whether it is in the {@link Throttle}'s list. */
    boolean listed;

    /** When sysmon first asked this run to yield, or zero; and whether it has asked for its loops to be armed. */
    long askedAt;

    boolean armed;

    private int run = -1;
    private long firstSeenAt;
    private Verdict verdict = Verdict.UNKNOWN;
    private long probedAt;
    private long firstCpuTime;
    private long cpuTime;
    private long busyAt;

    RunWatch(Machine machine) {
        this.machine = machine;
    }

    /** See {@link LateSetup}. */
    static void loadProbe() {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        NativeCalls.isInOne(Thread.currentThread());
        cpuTime(bean, Thread.currentThread());
        threads = bean;
    }

    /** How long the current run has lasted at least; zero the first time that sysmon sees it. */
    long age(long now) {
        int current = machine.currentRun();
        if (current != run) {
            run = current;
            firstSeenAt = now;
            verdict = Verdict.UNKNOWN;
            probedAt = 0;
            askedAt = 0;
            armed = false;
        }
        return now - firstSeenAt;
    }

    /** Whether the machine has lost its processor and has not noticed yet. */
    boolean isDetached() {
        Processor held = machine.held;
        return held != null && held.revoked;
    }

    /** Takes time in which it could not run off the current run's age. */
    void excuse(long nanos) {
        firstSeenAt += nanos;
        if (askedAt != 0) askedAt += nanos;
    }

    /** Whether the probes have seen this run use so much processor time. A run can also be old for want of a core. */
    boolean hasComputedFor(long nanos) {
        ThreadMXBean bean = threads;
        return bean != null && probedAt != 0 && cpuTime(bean, machine) - firstCpuTime >= nanos;
    }

    /** Sets the flag that safe points and armed loops look at. */
    void askToYield(long now) {
        if (askedAt == 0) askedAt = now;
        machine.preemptAge = (int) Math.clamp(now - firstSeenAt, 1, Sysmon.SLICE_NANOS);
        machine.preemptRun = run;
        machine.attention = true;
    }

    /** True until the current run ends. Any thread may ask. */
    BooleanSupplier stillRunning() {
        return new StillRunning(machine, run);
    }

    boolean isBlocked() {
        return verdict == Verdict.BLOCKED;
    }

    boolean isComputing() {
        return !isBlocked();
    }

    boolean needsProbe() {
        return verdict == Verdict.UNKNOWN;
    }

    /** Updates the verdict, unless it is recent. A native call takes two probes. */
    void probe(long now) {
        if (verdict != Verdict.UNKNOWN && now - probedAt < REPROBE_NANOS) return;
        boolean first = probedAt == 0;
        ThreadMXBean bean = threads;
        if (machine.getState() != Thread.State.RUNNABLE) {
            verdict = Verdict.BLOCKED; // parked while pinned, or waiting for a monitor
        } else if (bean == null) {
            LateSetup.THREAD_PROBE.request();
            return;
        } else {
            long used = cpuTime(bean, machine);
            if (first || used - cpuTime > BUSY_CPU_NANOS) busyAt = now;
            if (first) firstCpuTime = used;
            else verdict = judge(now);
            cpuTime = used;
        }
        probedAt = now;
    }

    private Verdict judge(long now) {
        if (busyAt == now) return Verdict.COMPUTING;
        if (verdict == Verdict.BLOCKED) return Verdict.BLOCKED;
        if (now - busyAt > STALLED_NANOS) {
            if (!wantsCore()) return Verdict.BLOCKED;
            busyAt = now; // with many threads to a core, a turn can be that long in coming
            return Verdict.COMPUTING;
        }
        if (verdict == Verdict.COMPUTING && now - busyAt < STALLED_NANOS / 5) return Verdict.COMPUTING;
        if (!NativeCalls.isInOne(machine)) return Verdict.COMPUTING;
        // On a busy host a thread often loses its core inside a short system call. Another thread would not help then.
        return wantsCore() ? Verdict.UNKNOWN : Verdict.BLOCKED;
    }

    private boolean wantsCore() {
        int kernelId = machine.kernelId;
        return kernelId != 0 && Linux.wantsCore(kernelId);
    }

    /** Where the JVM cannot tell, this is constant, and the other signs decide. */
    private static long cpuTime(ThreadMXBean bean, Thread thread) {
        return bean.isThreadCpuTimeSupported() ? bean.getThreadCpuTime(thread.threadId()) : 0;
    }

    private record StillRunning(Machine machine, int run) implements BooleanSupplier {
        @Override
        public boolean getAsBoolean() {
            return !machine.isSleeping() && machine.currentRun() == run; // the volatile read keeps the other fresh
        }
    }
}

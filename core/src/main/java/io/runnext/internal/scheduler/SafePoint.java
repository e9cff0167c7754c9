package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.StackGuard;

/** Where a running goroutine gives up its processor: when sysmon asks, and around a call that it knows will block. */
public final class SafePoint {
    /** What {@link #beginBlocking} returns when it had no processor to give up. */
    private static final int NONE = -1;

    private SafePoint() {}

    /** The start of every runnext operation: there is room on the stack, and the caller is not overdue. */
    public static void enter() {
        StackGuard.check();
        Machine machine = Machine.current();
        if (machine == null) return;
        machine.operations++;
        if (!machine.attention) return;
        Simulator simulator = machine.scheduler.simulator;
        if (simulator != null) simulator.atSafePoint(machine);
        else attend(machine);
    }

    /** Yields if the scheduler has asked the caller to, and returns whether it did. Harmless on any thread. */
    public static boolean poll() {
        Machine machine = Machine.current();
        return machine != null && machine.attention && attend(machine);
    }

    /** Hands the caller's processor on. The result goes to {@link #endBlocking}. */
    public static int beginBlocking() {
        StackGuard.check();
        Machine machine = Machine.current();
        Processor own = machine == null ? null : machine.held;
        if (machine == null || own == null || machine.scheduler.simulator != null) return NONE;
        Observer observer = machine.scheduler.observer;
        if (observer != null) observer.blockingBegins(machine);
        machine.counters.handOffs++;
        machine.release();
        machine.scheduler.idle.ensureCovered();
        return own.id;
    }

    /** Takes the old processor or another idle one, or else queues the caller. */
    public static void endBlocking(int processorId) {
        Machine machine = Machine.current();
        if (processorId == NONE || machine == null) return;
        if (machine.held != null) return; // the call parked, and resumed with a processor
        if (machine.acquire(processorId)) poll();
        else yieldAs(machine, Machine.YIELD_PLAIN);
    }

    private static boolean attend(Machine machine) {
        if (machine.scheduler.simulator != null) return false; // it switches only at runnext's own operations
        if (Thread.currentThread() == machine) return false; // a timer's action, with no goroutine to stop
        try {
            StackGuard.check();
        } catch (StackOverflowError e) {
            return false; // a loop poll must not add an error of its own
        }
        // If the goroutine is pinned, the yield below fails, and it runs undisturbed until sysmon asks again.
        machine.attention = false;
        machine.upkeep.makeDue();
        Processor own = machine.held;
        if (own == null) return false;
        boolean overdue = machine.preemptRun == machine.currentRun();
        if (overdue) return yieldAs(machine, Machine.YIELD_PREEMPTED);
        return own.revoked && yieldAs(machine, Machine.YIELD_PLAIN);
    }

    /** Returns false if the caller could not unmount. */
    static boolean yieldAs(Machine machine, int reason) {
        int run = machine.currentRun();
        machine.yieldReason = reason;
        try {
            Thread.yield();
        } catch (OutOfMemoryError | StackOverflowError _) {
            // There was no room to save the stack, so the goroutine runs on.
        }
        if (Machine.current() != machine || machine.currentRun() != run) return true;
        machine.yieldReason = Machine.YIELD_PLAIN;
        return false;
    }
}

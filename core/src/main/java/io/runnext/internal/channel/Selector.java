package io.runnext.internal.channel;

import io.runnext.internal.channel.Conduit.Status;
import io.runnext.internal.scheduler.Simulator;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Select. It first peeks at the channels without locks and tries one of the ready cases, chosen uniformly. Only if that
 * fails does it lock them all, in a {@link Selection}, so that "nothing is ready" is judged on a snapshot.
 */
public final class Selector {
    private Selector() {}

    /** Performs one of the cases, and returns the result of its handler. */
    public static @Nullable Object select(Operation[] cases) throws Exception {
        Conduit.begin();
        Operation chosen = peek(cases);
        Conduit conduit = chosen == null ? null : chosen.conduit;
        if (chosen != null && conduit != null) {
            Object operand = chosen.operand;
            Object result = operand == null ? conduit.poll() : conduit.offer(operand);
            if (result != Status.WOULD_BLOCK) return complete(chosen, result);
        }
        return Selection.run(cases);
    }

    /** {@code result} is a received value or a status. */
    static @Nullable Object complete(Operation chosen, Object result) throws Exception {
        return chosen.complete(result instanceof Status ? null : result, result == Status.CLOSED);
    }

    /** A number from zero up to but not including the bound. */
    static int random(int bound) {
        Simulator simulator = Simulator.current();
        if (simulator != null) return simulator.choose(bound);
        return (int) ((Integer.toUnsignedLong(ThreadLocalRandom.current().nextInt()) * bound) >>> 32);
    }

    /** Checks the cases, and picks one that looks ready. With more than fit a mask it leaves that to the locked pass. */
    private static @Nullable Operation peek(Operation[] cases) {
        long ready = 0;
        int enabled = 0;
        int defaults = 0;
        for (int i = 0; i < cases.length; i++) {
            Operation operation = cases[i];
            if (operation == null) throw new NullPointerException("case " + i + " of the select is null");
            if (operation.kind == Operation.DISABLED) continue;
            enabled++;
            Conduit conduit = operation.conduit;
            if (conduit == null) {
                if (operation.kind == Operation.OTHERWISE) defaults++;
            } else if (operation.kind == Operation.RECEIVE) {
                if (conduit.mayReceive()) ready |= 1L << i;
            } else {
                if (operation.operand == null) throw new NullPointerException("a channel cannot carry null");
                if (conduit.maySend()) ready |= 1L << i;
            }
        }
        if (enabled == 0) throw new IllegalArgumentException("select has no enabled case, so it would wait for ever");
        if (defaults > 1) throw new IllegalArgumentException("select has more than one otherwise case");
        if (ready == 0 || cases.length > Long.SIZE) return null;
        int count = Long.bitCount(ready);
        if (count > 1) ready = Long.expand(1L << random(count), ready);
        return cases[Long.numberOfTrailingZeros(ready)];
    }
}

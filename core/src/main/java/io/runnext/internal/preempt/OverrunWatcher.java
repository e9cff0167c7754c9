package io.runnext.internal.preempt;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.runnext.internal.support.Chore;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Follows each run that was asked to yield until it ends: has its stack sampled now and then, and shows the samples to
 * the {@link ArmingPolicy}. Samples are taken on other threads, because under the Serial and Parallel collectors one
 * waits until a counted loop has finished.
 *
 * <p><b>Ownership.</b> An overrun belongs to one of sysmon, the inbox, the watcher's thread and a sampler at a time.
 * All else is the watcher's.
 *
 * <p><b>Ordering.</b> Sysmon and samplers push to the inbox and then unpark; the watcher empties it and then parks.
 */
final class OverrunWatcher {
    /** Gives a loop that is already armed the time to come round, which saves the sample. */
    private static final long FIRST_DELAY = MICROSECONDS.toNanos(300);
    /** Well below the policy's idle limit, so that a site stays armed while a run waits for it. */
    private static final long LONGEST_DELAY = MILLISECONDS.toNanos(250);

    private static final int MOST_SAMPLERS = 8;

    private final AtomicReference<@Nullable Overrun> inbox = new AtomicReference<>();
    private final PriorityQueue<Overrun> waiting = new PriorityQueue<>();
    private final Chore chore = new Chore("arming a loop");
    private final ArmingPolicy policy = new ArmingPolicy();
    private final Function<Thread, List<Site>> sampler;
    private final Thread thread = daemon(this::watch, "runnext-polls");
    private @Nullable Executor samplers;

    private static final class Overrun implements Comparable<Overrun> {
        final Thread thread;
        final BooleanSupplier continues;
        final long since = System.nanoTime();
        long due = since + FIRST_DELAY;

        @Nullable
        List<Site> sample;
        /** The site that is expected to end this run. */
        @Nullable
        Site hope;

        @Nullable
        Overrun nextInInbox;

        Overrun(Thread thread, BooleanSupplier continues) {
            this.thread = thread;
            this.continues = continues;
        }

        @Override
        public int compareTo(Overrun other) {
            return Long.signum(due - other.due);
        }
    }

    /** The sampler returns the sites on a thread's stack, outermost first. */
    OverrunWatcher(Function<Thread, List<Site>> sampler) {
        this.sampler = sampler;
    }

    void start() {
        thread.start();
    }

    /** Never blocks. */
    void add(Thread overrunning, BooleanSupplier continues) {
        post(new Overrun(overrunning, continues));
    }

    private void post(Overrun overrun) {
        do {
            overrun.nextInInbox = inbox.get();
        } while (!inbox.compareAndSet(overrun.nextInInbox, overrun));
        LockSupport.unpark(thread);
    }

    private void watch() {
        while (true) {
            try {
                readInbox();
                sampleThoseDue();
                policy.disarmIdle(System.nanoTime());
                sleep();
            } catch (OutOfMemoryError | LinkageError | InternalError e) {
                // The runs that were dropped are left to the scheduler's retake; later ones still need this thread.
                chore.report(e);
                LockSupport.parkNanos(LONGEST_DELAY);
            }
        }
    }

    private void readInbox() {
        Overrun overrun = inbox.getAndSet(null);
        while (overrun != null) {
            Overrun next = overrun.nextInInbox;
            overrun.nextInInbox = null;
            List<Site> sample = overrun.sample;
            overrun.sample = null;
            // If the run has ended, the sample may show other code, and the next look drops the overrun.
            if (sample != null && overrun.continues.getAsBoolean()) escalate(overrun, sample);
            waiting.add(overrun);
            overrun = next;
        }
    }

    private void escalate(Overrun overrun, List<Site> sample) {
        long now = System.nanoTime();
        overrun.hope = policy.escalate(sample, now - overrun.since, now);
        if (overrun.hope != null) overrun.due = System.nanoTime() + ArmingPolicy.PATIENCE;
        else backOff(overrun);
    }

    private static void backOff(Overrun overrun) {
        long now = System.nanoTime();
        overrun.due = now + Math.clamp(now - overrun.since, ArmingPolicy.PATIENCE, LONGEST_DELAY);
    }

    private void sampleThoseDue() {
        long now = System.nanoTime();
        while (!waiting.isEmpty() && waiting.element().due - now <= 0) {
            Overrun overrun = waiting.remove();
            if (!overrun.continues.getAsBoolean()) {
                if (overrun.hope != null) policy.ended(overrun.hope);
            } else if (!Chore.hasRoom() || !startSample(overrun)) {
                backOff(overrun);
                waiting.add(overrun);
            }
        }
    }

    /** Returns false if every sampler is busy. */
    private boolean startSample(Overrun overrun) {
        if (samplers == null) {
            samplers = new ThreadPoolExecutor(
                    0, MOST_SAMPLERS, 10, SECONDS, new SynchronousQueue<>(), OverrunWatcher::samplerThread);
        }
        try {
            samplers.execute(() -> {
                try {
                    overrun.sample = sampler.apply(overrun.thread);
                } catch (OutOfMemoryError | LinkageError | InternalError e) {
                    chore.report(e);
                    overrun.due = System.nanoTime() + LONGEST_DELAY;
                }
                post(overrun);
            });
            return true;
        } catch (RejectedExecutionException allBusy) {
            return false;
        }
    }

    private void sleep() {
        Thread.interrupted(); // a stray interrupt would end every park at once
        if (inbox.get() != null) return; // starting a sampler may have used up the permit
        if (!waiting.isEmpty()) LockSupport.parkNanos(this, waiting.element().due - System.nanoTime());
        else if (policy.anyArmed()) LockSupport.parkNanos(this, LONGEST_DELAY);
        else LockSupport.park(this);
    }

    private static Thread samplerThread(Runnable poolWorker) {
        return daemon(
                () -> {
                    try {
                        poolWorker.run();
                    } catch (OutOfMemoryError _) {
                        // Waiting for the next sample allocates. The pool replaces this thread when it needs one.
                    }
                },
                "runnext-sampler");
    }

    private static Thread daemon(Runnable task, String name) {
        var thread = new Thread(null, task, name, 0, false);
        thread.setDaemon(true);
        return thread;
    }
}

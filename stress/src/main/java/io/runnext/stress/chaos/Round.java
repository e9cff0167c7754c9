package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Go;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * One random program. The seed fixes the program; the schedule is the machine's. The round keeps its books with the
 * JDK's atomics alone, so that a bug in runnext cannot hide itself.
 */
final class Round {
    private static final int TICK_MILLIS = 2;

    /** An actor's work, with random numbers of its own. */
    interface Part {
        void play(SplittableRandom random) throws Exception;
    }

    /** The kinds of thread that an actor can be. */
    enum Cast {
        GOROUTINE,
        /** From the scheduler's thread factory. */
        THREAD,
        /** From the {@code Thread} API: the JDK's scheduler runs it, unless there is an agent or a goroutine starts it. */
        VIRTUAL,
        PLATFORM
    }

    final Stage stage;
    private final AtomicInteger unfinished = new AtomicInteger();
    private final LongAdder progress = new LongAdder();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    private final List<Thread> disturbers = new ArrayList<>();
    private final List<Go.Body> finalChecks = new ArrayList<>();
    private final List<Ingredient> mix;
    private volatile boolean over;

    private Round(Stage stage, List<Ingredient> mix) {
        this.stage = stage;
        this.mix = mix;
    }

    /** Plays the round that the seed describes. It throws if a check fails or the round stalls. */
    static void play(long seed, Set<Ingredient> allowed, Duration patience) throws ReflectiveOperationException {
        var random = new SplittableRandom(seed);
        var kind = pick(random, Stage.Kind.values());
        List<Ingredient> mix = mix(random, allowed, kind == Stage.Kind.UNATTENDED);
        play(seed, kind, mix, patience);
    }

    static void play(long seed, Stage.Kind kind, List<Ingredient> mix, Duration patience)
            throws ReflectiveOperationException {
        var random = new SplittableRandom(~seed);
        var round = new Round(new Stage(kind, Stage.randomSize(random)), mix);
        Thread.setDefaultUncaughtExceptionHandler((_, thrown) -> round.failures.add(thrown));
        try {
            for (Ingredient ingredient : mix) ingredient.recipe.start(round, random.split());
            round.finish(patience);
        } catch (Exception | AssertionError failure) {
            System.out.printf("seed %d: %s on %d processors, %s%n", seed, mix, round.stage.size, kind);
            System.out.println(failure);
            System.out.println(round.stage.describe());
            Checks.printDump();
            round.threads.forEach(actor -> Checks.printStack(actor, actor.getStackTrace()));
            throw new AssertionError("round " + seed + " failed", failure);
        }
    }

    /** Others' wake-ups would make up for a lost one, so an unattended round has few ingredients. */
    private static List<Ingredient> mix(SplittableRandom random, Set<Ingredient> allowed, boolean unattended) {
        Ingredient[] choices = allowed.stream()
                .filter(ingredient -> !(unattended && ingredient.needsSysmon))
                .sorted()
                .toArray(Ingredient[]::new);
        if (choices.length == 0) return List.of();
        return Stream.generate(() -> pick(random, choices))
                .limit(1 + random.nextInt(unattended ? 2 : 7))
                .distinct()
                .toList();
    }

    static <T> T pick(SplittableRandom random, T[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Starts an actor, most often as a goroutine. */
    void start(SplittableRandom random, Part part) {
        start(random.nextInt(3) > 0 ? Cast.GOROUTINE : pick(random, Cast.values()), random, part);
    }

    void start(Cast cast, SplittableRandom random, Part part) {
        SplittableRandom own = random.split();
        var begun = new AtomicBoolean();
        Runnable actor = () -> {
            threads.add(Thread.currentThread());
            try {
                check(!begun.getAndSet(true), "an actor started twice");
                check(!Thread.interrupted(), "an actor started with an interrupt");
                part.play(own);
                check(!Thread.interrupted(), "an actor got an interrupt that was not for it");
            } catch (Throwable thrown) {
                failures.add(thrown);
            }
            threads.remove(Thread.currentThread());
            advance();
            unfinished.decrementAndGet();
        };
        unfinished.incrementAndGet();
        switch (cast) {
            case GOROUTINE -> stage.scheduler.go(actor::run);
            case THREAD -> stage.scheduler.threadFactory().newThread(actor).start();
            case VIRTUAL -> Thread.startVirtualThread(actor);
            case PLATFORM -> Thread.ofPlatform().daemon().start(actor);
        }
    }

    /** Repeats the part on a platform thread until the actors have ended, with pauses of up to the given length. */
    void disturb(SplittableRandom random, int pauseMicros, Part part) {
        SplittableRandom own = random.split();
        disturbers.add(Thread.ofPlatform().daemon().start(() -> {
            try {
                while (!over) {
                    part.play(own);
                    LockSupport.parkNanos(own.nextLong(1000L * pauseMicros));
                }
            } catch (Exception e) {
                failures.add(e);
            }
        }));
    }

    /** Runs when all actors have ended. */
    void atEnd(Go.Body finalCheck) {
        finalChecks.add(finalCheck);
    }

    /** Tells the round that it has not stalled. */
    void advance() {
        progress.increment();
    }

    /** The threads of the actors that are under way. */
    Set<Thread> threads() {
        return threads;
    }

    boolean isAttended() {
        return stage.kind != Stage.Kind.UNATTENDED;
    }

    /** Whether other goroutines can run while one holds its processor, without sysmon's help. */
    boolean keepsSpareProcessor() {
        return stage.size > 1 && !mix.contains(Ingredient.RESIZING);
    }

    private void finish(Duration patience) throws Exception {
        await(patience, () -> unfinished.get() == 0);
        over = true;
        await(patience, () -> disturbers.stream().noneMatch(Thread::isAlive));
        for (Go.Body finalCheck : finalChecks) finalCheck.run();
        stage.strike();
        check(unfinished.get() == 0, "an actor ended twice");
        throwFailure();
    }

    private void await(Duration patience, BooleanSupplier done) throws InterruptedException {
        long seen = -1;
        for (long stillTicks = 0; !done.getAsBoolean(); stillTicks++) {
            throwFailure();
            long now = progress.sum();
            if (now != seen) stillTicks = 0;
            seen = now;
            check(stillTicks * TICK_MILLIS < patience.toMillis(), "stall: %d actors have not ended", unfinished.get());
            Thread.sleep(TICK_MILLIS);
        }
        throwFailure();
    }

    private void throwFailure() {
        Throwable first = failures.peek();
        if (first != null) throw new AssertionError(first.toString(), first);
    }
}

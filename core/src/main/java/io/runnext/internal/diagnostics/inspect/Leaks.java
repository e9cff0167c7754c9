package io.runnext.internal.diagnostics.inspect;

import io.runnext.internal.jdk.ThreadTracking;
import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.FiberRegistry;
import io.runnext.internal.scheduler.SchedulerCore;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Finds goroutines that nothing can ever wake. To wake a goroutine one needs a path to its thread. So we save the
 * stacks, take the waiting threads off our own and the JDK's lists, and see which ones a collection takes.
 */
public final class Leaks {
    private record Suspect(Sighting sighting, FiberRegistry registry, FiberRegistry.Loan loan) {}

    private Leaks() {}

    /**
     * The leaked goroutines by number. They are gone afterwards.
     *
     * @throws IllegalStateException if the JVM ignored the request to collect
     */
    public static List<Sighting> collect() {
        return Population.alone(Leaks::search);
    }

    public static String text(List<Sighting> leaked) {
        return "leak report: " + DumpText.goroutines(leaked.size()) + " that nothing could ever wake\n"
                + "Leaks that a field, a local variable or an executor still refers to are not found, and under an"
                + " agent the JVM may hold on to more.\n" + DumpText.groups(leaked);
    }

    private static List<Sighting> search() {
        List<Suspect> suspects = new ArrayList<>();
        List<Sighting> leaked = new ArrayList<>();
        boolean collected;
        try {
            Population.examine(fibers -> lend(fibers, suspects));
            Population.schedulers().forEach(SchedulerCore::forgetTakenTasks);
            var witness = new WeakReference<>(new Object());
            System.gc();
            collected = witness.refersTo(null);
        } finally {
            suspects.removeIf(Leaks::survived);
        }
        for (Suspect suspect : suspects) leaked.add(suspect.sighting);
        if (!collected && leaked.isEmpty()) {
            throw new IllegalStateException("no leak report, because no collection ran: the JVM ignores System.gc(),"
                    + " as it does with -XX:+DisableExplicitGC");
        }
        leaked.sort(Comparator.comparingLong(Sighting::id));
        return leaked;
    }

    /** Takes all stacks before it lends any fiber, so that they are off the lists only briefly. */
    private static boolean lend(List<Fiber> fibers, List<Suspect> suspects) {
        var camera = new Sighting.Camera();
        fibers.removeIf(fiber -> !Activity.waitsIndefinitely(fiber));
        var sightings = fibers.stream().map(camera::take).toList();
        for (int i = 0; i < fibers.size(); i++) {
            Fiber fiber = fibers.get(i);
            Sighting seen = sightings.get(i);
            if (seen == null || seen.id() != fiber.id() || !Activity.waitsIndefinitely(fiber)) continue;
            FiberRegistry registry = fiber.scheduler().fibers;
            FiberRegistry.Loan loan = registry.lend(fiber);
            if (loan == null) continue;
            suspects.add(new Suspect(seen, registry, loan));
            ThreadTracking.release(fiber.thread());
        }
        return true;
    }

    private static boolean survived(Suspect suspect) {
        Fiber fiber = suspect.loan.get();
        if (fiber != null) ThreadTracking.retain(fiber.thread());
        return !suspect.registry.reclaim(suspect.loan);
    }
}

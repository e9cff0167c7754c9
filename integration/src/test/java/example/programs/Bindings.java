package example.programs;

import java.util.List;

/** Counts the virtual threads that always saw their own scoped value, through sleeps, yields and a long loop. */
public final class Bindings {
    private static final ScopedValue<Object> OWNER = ScopedValue.newInstance();

    private Bindings() {}

    public static void main(String[] arguments) throws Exception {
        Threads.printCarrier();
        List<Boolean> kept = Threads.callOnEach(20, () -> {
            var outer = new Object();
            var inner = new Object();
            return ScopedValue.where(OWNER, outer)
                            .call(() -> ScopedValue.where(OWNER, inner).call(() -> keeps(inner)) && keeps(outer))
                    && !OWNER.isBound();
        });
        System.out.println(
                "kept by " + kept.stream().filter(Boolean::booleanValue).count() + ".");
    }

    @SuppressWarnings("ThreadPriorityCheck") // a yield is one of the switches under test
    private static boolean keeps(Object value) throws InterruptedException {
        Thread.sleep(1);
        Thread.yield();
        long start = System.nanoTime();
        do {
            if (!OWNER.get().equals(value)) return false;
        } while (System.nanoTime() - start < 25_000_000);
        return true;
    }
}

package example.programs;

/** Sums on a virtual thread, in a loop that leaves its carrier on each turn. */
public final class Debugged {
    private Debugged() {}

    public static void main(String[] arguments) throws Exception {
        System.out.println(Threads.callOnEach(1, () -> sum(3) + " on " + Thread.currentThread()));
    }

    private static int sum(int limit) throws InterruptedException {
        int total = 0;
        for (int term = 1; term <= limit; term++) {
            Thread.sleep(5);
            total += term;
        }
        return total;
    }
}

package plain;

/** Knows nothing of runnext. */
public class Main {
    public static void main(String[] arguments) throws Exception {
        Thread.startVirtualThread(() -> System.out.println(Thread.currentThread())).join();
    }
}

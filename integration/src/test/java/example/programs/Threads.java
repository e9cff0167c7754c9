package example.programs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** What the programs share. */
final class Threads {
    private Threads() {}

    /** Runs a task on several virtual threads at once. */
    static <T> List<T> callOnEach(int threads, Callable<T> task) throws InterruptedException, ExecutionException {
        List<T> results = new ArrayList<>();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<T> result : executor.invokeAll(Collections.nCopies(threads, task))) results.add(result.get());
        }
        return results;
    }

    /** Prints a virtual thread's description, which names its carrier. */
    static void printCarrier() throws InterruptedException, ExecutionException {
        System.out.println(callOnEach(1, () -> Thread.currentThread().toString()));
    }

    /** Runs an action under a native frame, where a wait keeps its carrier. */
    static void pinned(Runnable action) {
        var _ = StackWalker.getInstance().walk(_ -> {
            action.run();
            return true;
        });
    }
}

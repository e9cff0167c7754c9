import java.time.Duration;
import java.util.concurrent.StructuredTaskScope;
import java.util.concurrent.StructuredTaskScope.Joiner;

/** Uses StructuredTaskScope. It runs from source, so that the build needs no preview features. */
public class Structured {
    static final ScopedValue<String> USER = ScopedValue.newInstance();

    public static void main(String[] arguments) throws Exception {
        ScopedValue.where(USER, "ada").call(Structured::inherit);
        cancelOnFailure();
        timeOut();
    }

    static Void inherit() throws InterruptedException {
        try (var scope = StructuredTaskScope.open()) {
            var subtask = scope.fork(() -> {
                Thread.sleep(1);
                return USER.get() + " on " + Thread.currentThread();
            });
            scope.join();
            System.out.println("inherited " + subtask.get());
        }
        return null;
    }

    static void cancelOnFailure() throws InterruptedException {
        try (var scope = StructuredTaskScope.open()) {
            scope.fork(() -> sleepUntilCancelled("sibling"));
            scope.fork(() -> Integer.parseInt("no number"));
            scope.join();
        } catch (StructuredTaskScope.FailedException failed) {
            System.out.println("failed with " + failed.getCause().getClass().getSimpleName());
        }
    }

    static void timeOut() throws InterruptedException {
        try (var scope = StructuredTaskScope.open(Joiner.awaitAll(), it -> it.withTimeout(Duration.ofMillis(50)))) {
            scope.fork(() -> sleepUntilCancelled("latecomer"));
            scope.join();
        } catch (StructuredTaskScope.TimeoutException late) {
            System.out.println("timed out");
        }
    }

    static void sleepUntilCancelled(String name) {
        try {
            Thread.sleep(Duration.ofHours(1));
        } catch (InterruptedException cancelled) {
            System.out.println(name + " cancelled");
        }
    }
}

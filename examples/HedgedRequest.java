import static io.runnext.Go.onComplete;
import static io.runnext.Go.select;
import static io.runnext.Go.sleep;
import static io.runnext.Go.timeout;

import io.runnext.Case;
import io.runnext.Scope;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;

/**
 * Asks one replica, and another whenever one fails or all so far are slow. The first answer wins, and leaving the scope
 * cancels the rest.
 *
 * <pre>./runnext run examples/HedgedRequest.java</pre>
 */
public final class HedgedRequest {
    private HedgedRequest() {}

    public static void main(String[] args) throws Exception {
        List<Callable<String>> replicas = List.of(
                () -> {
                    throw new IOException("the first replica is down");
                },
                replica("second", Duration.ofHours(1)),
                replica("third", Duration.ofMillis(10)));
        System.out.println(firstAnswer(replicas, Duration.ofMillis(100)));
    }

    /** If every replica fails, it throws the first failure, with the others suppressed. */
    static <T> T firstAnswer(List<Callable<T>> replicas, Duration patience) throws Exception {
        var untried = new ArrayDeque<>(replicas);
        var running = new ArrayList<Future<T>>();
        try (Scope scope = Scope.builder().carryOn().open()) {
            while (!untried.isEmpty() || !running.isEmpty()) {
                if (!untried.isEmpty()) running.add(scope.fork(untried.remove()));

                List<Case<Optional<T>, RuntimeException>> cases = new ArrayList<>();
                if (!untried.isEmpty()) cases.add(timeout(patience, Optional::empty));
                for (int i = 0; i < running.size(); i++) {
                    int index = i;
                    cases.add(onComplete(running.get(index), Optional::of, failure -> {
                        System.out.println("failed: " + failure.getMessage());
                        running.remove(index);
                        return Optional.empty();
                    }));
                }
                Optional<T> answer = select(cases);
                if (answer.isPresent()) return answer.get();
            }
            scope.join();
            throw new IllegalArgumentException("there is no replica to ask");
        }
    }

    private static Callable<String> replica(String name, Duration latency) {
        return () -> {
            try {
                sleep(latency);
                return "answer from the " + name + " replica";
            } catch (InterruptedException e) {
                System.out.println("cancelled: the " + name + " replica");
                throw e;
            }
        };
    }
}

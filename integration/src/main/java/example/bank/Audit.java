package example.bank;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A background job whose threads far outnumber the pool's connections. */
@RestController
class Audit {
    private final Accounts accounts;
    private volatile boolean stopped;

    Audit(Accounts accounts) {
        this.accounts = accounts;
    }

    /** Adds up the accounts on many threads until it is stopped, and answers with the distinct totals. */
    @PostMapping("/audit")
    Set<Long> run(@RequestParam int auditors) throws InterruptedException, ExecutionException {
        stopped = false;
        List<Callable<Set<Long>>> tasks = Collections.nCopies(auditors, this::totalsUntilStopped);
        Set<Long> totals = new HashSet<>();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Set<Long>> auditor : executor.invokeAll(tasks)) totals.addAll(auditor.get());
        }
        return totals;
    }

    @PostMapping("/audit/stop")
    void stop() {
        stopped = true;
    }

    private Set<Long> totalsUntilStopped() {
        Set<Long> totals = new HashSet<>();
        do {
            totals.add(accounts.total());
        } while (!stopped);
        return totals;
    }
}

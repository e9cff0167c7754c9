package io.runnext.bench.toolkit;

import io.runnext.Go;

/** A body that every side starts as it is, with no adapter to allocate and no extra frame on its stack. */
@FunctionalInterface
public interface Task extends Runnable, Go.Body {
    @Override
    void run();
}

package io.runnext.internal.jdk;

import java.util.function.Supplier;
import java.util.stream.Stream;
import jdk.internal.vm.ThreadContainer;
import jdk.internal.vm.ThreadContainers;

/**
 * Shows our reusable threads in the JDK's thread dumps. Threads started here stay out of the JDK's global set, which
 * is a shared lock on every start and would keep them from being collected.
 */
public final class ThreadListing {
    private final ThreadContainer container;
    private final Object registration;

    public ThreadListing(String name, Supplier<Stream<Thread>> threads) {
        container = new ThreadContainer(true) {
            @Override
            public String name() {
                return name;
            }

            @Override
            public Stream<Thread> threads() {
                return threads.get();
            }
        };
        registration = ThreadContainers.registerContainer(container);
    }

    public void start(Thread thread) {
        Internals.LANG.start(thread, container);
    }

    public void close() {
        ThreadContainers.deregisterContainer(registration);
    }
}

package io.runnext.internal.preempt;

import io.runnext.internal.jdk.Stacks;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Makes the loops of classes that load from now on preemptible. A JVM has at most one. */
public final class LoopPolls {
    private static final String HOOK_NAME = "java.lang.RunnextLoopPolls";

    private final OverrunWatcher watcher;

    private LoopPolls(OverrunWatcher watcher) {
        this.watcher = watcher;
    }

    /**
     * Adds the transformer and starts the thread that arms polls. Needs {@code java.lang} open to this module.
     *
     * @param excludedPrefixes classes whose names start with one of these get no polls
     * @param demand while this is zero, an armed site does nothing more than read it
     * @param poll a {@code ()boolean} handle that an armed site calls, on any thread. It yields if the scheduler has
     *     asked the current goroutine to, and returns whether it did. This method calls it once.
     * @throws IllegalStateException if polls are installed already, or this JVM does not admit them
     */
    public static LoopPolls install(
            Instrumentation instrumentation, List<String> excludedPrefixes, AtomicInteger demand, MethodHandle poll) {
        if (!poll.type().equals(MethodType.methodType(boolean.class))) {
            throw new IllegalArgumentException("the poll must be of type ()boolean, not " + poll.type());
        }
        try {
            var sites = new Sites(HOOK_NAME, demand, poll);
            var transformer = new PollTransformer(excludedPrefixes, sites);
            rehearse(sites);
            var polls = new LoopPolls(new OverrunWatcher(thread -> sites.on(Stacks.of(thread))));
            polls.request(Thread.currentThread(), () -> false); // loads and links all that sysmon will need
            polls.watcher.start();
            // Transformers that can retransform run last, so a coverage agent sees the class as it is on disk.
            instrumentation.addTransformer(transformer, true);
            return polls;
        } catch (ReflectiveOperationException | IOException | LinkageError failure) {
            throw new IllegalStateException("cannot install loop polls: " + failure, failure);
        }
    }

    /**
     * Asks for the loops on a running virtual thread's stack to be armed, until {@code stillOverrunning} turns false.
     * Never blocks, takes no lock and loads no class.
     */
    public void request(Thread thread, BooleanSupplier stillOverrunning) {
        watcher.add(thread, stillOverrunning);
    }

    /** Rewrites a class that loops and drops the result, so that the transformer never has to load its own parts. */
    private static void rehearse(Sites sites) throws IOException {
        try (InputStream in = Objects.requireNonNull(Loop.class.getResourceAsStream("Loop.class"))) {
            if (ClassRewriter.addPolls(new ClassBytes(in.readAllBytes()), sites) == null) {
                throw new IllegalStateException("cannot install loop polls: the self-test found no loop");
            }
        }
    }
}

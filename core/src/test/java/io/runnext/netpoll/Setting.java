package io.runnext.netpoll;

import io.runnext.Scheduler;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.util.concurrent.ThreadFactory;

/** The ways in which a JVM's virtual threads can be scheduled and polled. */
enum Setting {
    STOCK(Mode.STOCK, ""),
    LIBRARY(Mode.LIBRARY, ""),
    /** The JDK's own virtual threads, in a JVM where runnext's poller is installed. */
    BESIDE_LIBRARY(Mode.LIBRARY, ""),
    AGENT(Mode.AGENT, ""),
    AGENT_ON_ONE_PROCESSOR(Mode.AGENT, "maxprocs=1"),
    AGENT_UNDER_LOAD(Mode.AGENT, "maxprocs=1"),
    AGENT_WITHOUT_NETPOLL(Mode.AGENT, "netpoll=false");

    private final Mode mode;
    private final String property;

    Setting(Mode mode, String property) {
        this.mode = mode;
        this.property = property;
    }

    /** The start of the command line of a JVM in this setting. */
    Command java() {
        Command java = Command.java(mode).add("-ea", "-esa", "-Drunnext.required=true");
        return property.isEmpty() ? java : java.add("-Drunnext." + property);
    }

    /** What the text of one of this setting's running threads contains. */
    String carrier() {
        return this == STOCK || this == BESIDE_LIBRARY ? "@ForkJoinPool-" : "@runnext-m-";
    }

    /** Called once in that JVM. Returns the maker of the setting's threads. */
    ThreadFactory enter() throws Exception {
        ThreadFactory ordinary = Thread.ofVirtual().factory();
        if (this == AGENT_UNDER_LOAD) {
            for (int chain = 0; chain < 2; chain++) Load.YIELDING.start(ordinary);
        }
        if (mode != Mode.LIBRARY) return ordinary;
        ThreadFactory ours = Scheduler.builder().maxProcs(2).build().threadFactory();
        if (this == LIBRARY) return ours;
        Task.start(ours, Connection.listen(1)::accept).parked();
        return ordinary;
    }
}

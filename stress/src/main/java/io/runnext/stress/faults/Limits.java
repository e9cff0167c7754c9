package io.runnext.stress.faults;

import static io.runnext.stress.chaos.Checks.check;

import com.sun.management.UnixOperatingSystemMXBean;
import io.runnext.Alarm;
import io.runnext.Diagnostics;
import io.runnext.Go;
import io.runnext.Scheduler;
import io.runnext.Scope;
import io.runnext.stress.chaos.Checks;
import io.runnext.stress.chaos.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Lowers this process's own resource limits for a while, so that the system refuses threads or descriptors. */
final class Limits {
    private static final int DESCRIPTORS = 7;
    private static final int ADDRESS_SPACE = 9;

    /** Less than one of the gigabyte stacks that this JVM's threads have, and plenty for anything else. */
    private static final long HEADROOM_BYTES = 768L << 20;

    private static final Duration NAP = Duration.ofMillis(1);
    private static final MethodHandle GET = link("getrlimit");
    private static final MethodHandle SET = link("setrlimit");

    private Limits() {}

    /** Work goes on with the machines that there are, and a scheduler that has none catches up afterwards. */
    static void refuseThreads(Duration length) throws Exception {
        var ran = new CountDownLatch(1);
        try (Scheduler unmanned = Scheduler.builder().maxProcs(1).build()) {
            long used = ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
                    .getCommittedVirtualMemorySize();
            limited(ADDRESS_SPACE, used + HEADROOM_BYTES, () -> {
                // The stack of a thread that was just ending may have made room for another.
                for (int i = 0; !isRefused(() -> Thread.ofPlatform().daemon().start(Limits::parkForEver)); i++) {
                    check(i < 4, "the system still creates threads");
                }
                check(isRefused(() -> Scheduler.builder().build()), "a scheduler started without its sysmon");
                unmanned.go(ran::countDown);
                Fault.repeat(length, () -> Fault.runWithin("work without new threads", Limits::blockAndCompute));
            });
            Checks.eventually("work still waits although threads can be had", () -> ran.getCount() == 0);
        }
    }

    /** A scheduler that cannot open its poller leaves socket waits to the JDK's, and opens it later. */
    static void refuseDescriptors(Duration length) throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var client = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket accepted = server.accept()) {
            Go.Body exchange = () -> {
                Alarm.afterFunc(NAP, () -> client.getOutputStream().write(7));
                check(accepted.getInputStream().read() == 7, "a byte was lost");
                blockAndCompute();
            };
            // On any scheduler, the JDK's own poller needs descriptors at the JVM's first socket wait.
            try (Scheduler other = Scheduler.builder().build()) {
                other.go(() -> awaitTimeout(server));
            }
            Checks.eventually("loading the checks", () -> true);
            limited(DESCRIPTORS, 0, () -> Fault.repeat(length, () -> Fault.runWithin("an exchange", exchange)));
            check(Diagnostics.metrics().networkWaits() == 0, "the poller opened without descriptors");
            Fault.repeat(Duration.ofMillis(100), () -> Fault.runWithin("a later exchange", exchange));
            check(Diagnostics.metrics().networkWaits() > 0, "the poller never opened");
            check(ManagementFactory.getThreadMXBean().getThreadCount() > 0, "the JDK's management classes are broken");
        }
    }

    private static void awaitTimeout(ServerSocket server) throws IOException {
        server.setSoTimeout(50);
        try {
            server.accept().close();
        } catch (SocketTimeoutException _) {
            // Only the wait matters.
        }
    }

    private static void blockAndCompute() throws Exception {
        try (Scope scope = Scope.withTimeout(Duration.ofDays(1))) {
            for (int i = 0; i < 4; i++) {
                scope.go(() -> {
                    Go.blocking(() -> Alarm.after(NAP).receive());
                    for (long end = System.nanoTime() + 15 * NAP.toNanos(); System.nanoTime() < end; ) {
                        Thread.onSpinWait();
                    }
                });
            }
            scope.join();
        }
    }

    private static void parkForEver() {
        while (true) LockSupport.park();
    }

    private static boolean isRefused(Runnable creation) {
        try {
            creation.run();
            return false;
        } catch (OutOfMemoryError _) {
            return true;
        }
    }

    private static void limited(int resource, long limit, Go.Body body) throws Exception {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(ValueLayout.JAVA_LONG, 2);
            call(GET, resource, limits);
            long before = limits.get(ValueLayout.JAVA_LONG, 0);
            limits.set(ValueLayout.JAVA_LONG, 0, limit);
            call(SET, resource, limits);
            try {
                body.run();
            } finally {
                limits.set(ValueLayout.JAVA_LONG, 0, before);
                call(SET, resource, limits);
            }
        }
    }

    private static void call(MethodHandle function, int resource, MemorySegment limits) {
        try {
            check((int) function.invokeExact(resource, limits) == 0, "the limit cannot be changed");
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static MethodHandle link(String name) {
        return Libc.function(
                name, FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.ADDRESS));
    }
}

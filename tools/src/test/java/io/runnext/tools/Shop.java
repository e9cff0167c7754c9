package io.runnext.tools;

import static io.runnext.Go.blocking;
import static io.runnext.Go.gosched;
import static io.runnext.Go.setMaxProcs;

import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.WaitGroup;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReentrantLock;

/** A program that does everything a trace can show, for the given milliseconds. It does not know of tracing. */
public final class Shop {
    private final long deadline;
    private final ReentrantLock stock = new ReentrantLock();
    private final Object ledger = new Object();
    static volatile long result;

    private Shop(long millis) {
        deadline = System.nanoTime() + millis * 1_000_000;
    }

    public static void main(String[] arguments) throws Exception {
        Go.run(() -> new Shop(Long.parseLong(arguments[0])).open());
        System.out.println("closed");
    }

    private boolean isOpen() {
        return System.nanoTime() < deadline;
    }

    private void sleepUntilHalfTime() throws InterruptedException {
        Thread.sleep(Duration.ofNanos(Math.max(0, deadline - System.nanoTime()) / 2));
    }

    private void open() throws Exception {
        setMaxProcs(2);
        Channel<Integer> orders = Channel.unbuffered();
        var staff = new WaitGroup();
        try (var door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var threads = Executors.newThreadPerTaskExecutor(
                        Thread.ofVirtual().name("clerk-", 1).factory())) {
            staff.go(() -> order(door.getLocalPort()));
            staff.go(() -> takeOrders(door, orders));
            for (int i = 0; i < 4; i++) staff.go(() -> pack(orders));
            for (int i = 0; i < 3; i++) threads.execute(() -> restock());
            staff.go(() -> audit());
            staff.go(() -> compress());
            staff.go(() -> backUp());
            sleepUntilHalfTime();
            setMaxProcs(3);
            staff.await();
        }
    }

    /** Comes late, so that one socket wait is long. On a busy host, sampling can miss all the short ones. */
    private void order(int port) throws Exception {
        sleepUntilHalfTime();
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            do {
                socket.getOutputStream().write(1);
                Thread.sleep(5);
            } while (isOpen());
        }
    }

    private static void takeOrders(ServerSocket door, Channel<Integer> orders)
            throws IOException, InterruptedException {
        try (Socket socket = door.accept()) {
            for (int order; (order = socket.getInputStream().read()) >= 0; ) orders.send(order);
        }
        orders.close();
    }

    private void pack(Channel<Integer> orders) {
        for (int order : orders) {
            synchronized (ledger) {
                compute(order);
                gosched();
            }
        }
    }

    private void restock() {
        do {
            stock.lock();
            try {
                pause(8);
            } finally {
                stock.unlock();
            }
            pause(1);
        } while (isOpen());
    }

    /** Passes safe points, so it is preempted. */
    private void audit() {
        Thread.currentThread().setName("<script>");
        Channel<Integer> scratch = Channel.buffered(1);
        do {
            for (int i = 0; i < 60; i++) {
                compute(1);
                scratch.trySend(i);
            }
            pause(70);
        } while (isOpen());
    }

    /** Loops inside the JDK, so it loses its processor even under the agent. */
    private void compress() {
        Thread.currentThread().setName("compressor");
        do {
            result = BigInteger.valueOf(7).pow(600_000).bitCount();
            pause(150);
        } while (isOpen());
    }

    private void backUp() throws Exception {
        do {
            blocking(() -> compute(3));
            pause(40);
        } while (isOpen());
    }

    private static void compute(int millis) {
        for (long end = System.nanoTime() + millis * 1_000_000L; System.nanoTime() < end; ) Thread.onSpinWait();
    }

    private static void pause(int millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}

package io.runnext.netpoll;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/** Prints the median number of the given {@link Load}'s steps between a byte's sending and its reader's waking. */
final class EchoBesideLoad {
    private EchoBesideLoad() {}

    public static void main(String[] arguments) throws Exception {
        Load.valueOf(arguments[0]).start(Thread.ofVirtual().factory());
        var wokeAt = new AtomicLong();
        long[] delays = new long[101];
        try (var listener = EchoServer.start(value -> {
                    wokeAt.set(Load.STEPS.get());
                    return value;
                });
                var client = new Socket(listener.getInetAddress(), listener.getLocalPort())) {
            for (int trip = 0; trip < delays.length; trip++) {
                // The load goes on too, and meanwhile the server goes back to waiting.
                long resumeAt = Load.STEPS.get() + 10;
                while (Load.STEPS.get() < resumeAt) Thread.sleep(1);
                client.getOutputStream().write(trip);
                long sentAt = Load.STEPS.get();
                assertThat(client.getInputStream().read()).isEqualTo(trip);
                delays[trip] = wokeAt.get() - sentAt;
            }
        }
        Arrays.sort(delays);
        System.out.print(delays[delays.length / 2]);
    }
}

package io.runnext.internal.channel;

import static io.runnext.internal.Models.explore;
import static io.runnext.internal.Models.race;
import static io.runnext.internal.Models.require;

import io.runnext.Channel;
import io.runnext.ChannelClosedException;
import io.runnext.Go;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Channels and select at capacities of zero and one. The values are powers of two, so a sum names a set of them. */
public final class ChannelModels {
    private ChannelModels() {}

    public static void aFullChannelKeepsItsOrder() {
        explore(() -> {
            Channel<Integer> channel = Channel.buffered(1);
            race(() -> require(channel.receive() == 1 && channel.receive() == 2, "values arrive in order"), () -> {
                channel.send(1);
                channel.send(2);
            });
        });
    }

    public static void theRelayReachesEveryParkedReceiver() {
        explore(() -> {
            Channel<Integer> channel = Channel.buffered(1);
            var sum = new AtomicInteger();
            race(() -> sum.addAndGet(channel.receive()), () -> sum.addAndGet(channel.receive()), () -> {
                channel.send(1);
                channel.send(2);
            });
            require(sum.get() == 3, "each value arrives once");
        });
    }

    public static void aSendBesideACloseArrivesOrFails() {
        explore(() -> {
            Channel<Integer> channel = Channel.buffered(1);
            var balance = new AtomicInteger();
            race(
                    () -> {
                        for (int value : channel) balance.addAndGet(-value);
                    },
                    () -> {
                        try {
                            for (int value = 1; value <= 2; value++) {
                                channel.send(value);
                                balance.addAndGet(value);
                            }
                        } catch (ChannelClosedException _) {
                            // That value does not count.
                        }
                    },
                    channel::close);
            require(balance.get() == 0, "what was sent is received");
        });
    }

    public static void anInterruptedSendHappensOrThrows() {
        explore(() -> {
            Channel<Integer> channel = Channel.unbuffered();
            raceWithInterrupt(channel, () -> channel.send(1));
        });
    }

    public static void anInterruptedSelectHappensOrThrows() {
        explore(() -> {
            Channel<Integer> channel = Channel.unbuffered();
            raceWithInterrupt(channel, () -> Go.select(channel.onSendDo(1, () -> {})));
        });
    }

    public static void aSelectTakesOneOfTwoOffers() {
        explore(() -> {
            Channel<Integer> left = Channel.buffered(1);
            Channel<Integer> right = Channel.buffered(1);
            int[] taken = {0};
            race(
                    () -> taken[0] = Go.select(left.onReceive(value -> value), right.onReceive(value -> value)),
                    () -> left.send(1),
                    () -> right.send(2));
            require(taken[0] + left.size() + 2 * right.size() == 3, "the other value stays");
        });
    }

    public static void crossedSelectsAgreeOnOneExchange() {
        explore(() -> {
            Channel<Integer> left = Channel.unbuffered();
            Channel<Integer> right = Channel.unbuffered();
            int[] seen = new int[2];
            race(
                    () -> seen[0] = Go.select(left.onSend(1, () -> 1), right.onReceive(value -> value)),
                    () -> seen[1] = Go.select(right.onSend(2, () -> 2), left.onReceive(value -> value)));
            require(seen[0] == seen[1], "both sides saw the same exchange");
        });
    }

    private static void raceWithInterrupt(Channel<Integer> channel, Go.Body send) throws Exception {
        Thread sender = Thread.currentThread();
        var interrupted = new AtomicBoolean();
        boolean[] happened = new boolean[2];
        race(
                () -> {
                    try {
                        send.run();
                        happened[0] = true;
                    } catch (InterruptedException _) {
                        // Then nothing may have been received.
                    }
                    while (!interrupted.get()) Thread.onSpinWait();
                    require(Thread.interrupted() == happened[0], "an interrupt is thrown or stays pending");
                },
                () -> {
                    sender.interrupt();
                    interrupted.set(true);
                    happened[1] = channel.tryReceive() != null;
                });
        require(happened[0] == happened[1], "the value arrived only if the send returned");
    }
}

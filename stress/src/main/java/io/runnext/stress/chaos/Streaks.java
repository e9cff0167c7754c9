package io.runnext.stress.chaos;

import io.runnext.Channel;
import io.runnext.stress.chaos.Ledger.Account;
import io.runnext.stress.chaos.Ledger.Parcel;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** One machine uses a channel long enough to earn its lock's bias, and other threads keep breaking in. */
final class Streaks {
    /** A bias that ends much sooner than this makes the next harder to earn. */
    private static final int INTRUDER_PAUSE_MICROS = 800;

    private Streaks() {}

    static void start(Round round, SplittableRandom random) {
        Channel<Parcel> channel = Channel.buffered(Round.pick(random, new Integer[] {0, 1, 2, 64}));
        var ledger = new Ledger(round);
        int length = 5_000 + random.nextInt(40_000);
        if (channel.capacity() > 0 && random.nextBoolean()) startLoner(round, random, channel, ledger.open(), length);
        else startPair(round, random, channel, ledger, length);

        var traffic = new Traffic(List.of(channel), false, false);
        for (int i = random.nextInt(3); i >= 0; i--) {
            Account account = ledger.open();
            round.start(Round.pick(random, Round.Cast.values()), random, own -> {
                for (boolean open = true; open; ) {
                    LockSupport.parkNanos(own.nextLong(2000L * INTRUDER_PAUSE_MICROS));
                    for (int burst = own.nextInt(8); open && burst >= 0; burst--) {
                        open = own.nextBoolean() ? traffic.send(own, account) : traffic.receive(own, account);
                    }
                }
            });
        }
    }

    /** A goroutine that never parks, and so stays on its machine. */
    private static void startLoner(
            Round round, SplittableRandom random, Channel<Parcel> channel, Account account, int length) {
        round.start(Round.Cast.GOROUTINE, random, _ -> {
            for (int i = 0; i < length; i++) {
                if (channel.trySend(account.next())) account.sent();
                Parcel parcel = channel.tryReceive();
                if (parcel != null) account.received(0, parcel);
            }
            channel.close();
            for (Parcel parcel : channel) account.received(0, parcel);
        });
    }

    /** Two goroutines that wake each other, which keeps them on one machine. */
    private static void startPair(
            Round round, SplittableRandom random, Channel<Parcel> channel, Ledger ledger, int length) {
        Account sender = ledger.open();
        Account receiver = ledger.open();
        round.start(Round.Cast.GOROUTINE, random, own -> {
            round.start(Round.Cast.GOROUTINE, own, _ -> {
                for (Parcel parcel : channel) receiver.received(0, parcel);
            });
            for (int i = 0; i < length; i++) {
                channel.send(sender.next());
                sender.sent();
                if (i % 1024 == 0) round.advance();
            }
            channel.close();
        });
    }
}

package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Case;
import io.runnext.Channel;
import io.runnext.ChannelClosedException;
import io.runnext.Go;
import io.runnext.stress.chaos.Ledger.Account;
import io.runnext.stress.chaos.Ledger.Parcel;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/** Senders and receivers that use every channel operation on a few channels, under interrupts and an early close. */
final class Traffic {
    private static final Integer[] CAPACITIES = {0, 0, 0, 1, 1, 2, 3, 16, 5000};

    private final List<Channel<Parcel>> channels;
    private final boolean harassed;

    /** Whether waits have no time-out, which would make up for a lost wake-up. */
    private final boolean patient;

    Traffic(List<Channel<Parcel>> channels, boolean harassed, boolean patient) {
        this.channels = channels;
        this.harassed = harassed;
        this.patient = patient;
    }

    static void start(Round round, SplittableRandom random) {
        List<Channel<Parcel>> channels = Stream.generate(() -> Channel.<Parcel>buffered(Round.pick(random, CAPACITIES)))
                .limit(1 + random.nextInt(3))
                .toList();
        var traffic = new Traffic(channels, random.nextInt(3) == 0, random.nextBoolean());
        var ledger = new Ledger(round);
        var targets = new ArrayList<Target>();
        int senders = 1 + random.nextInt(6);
        // Closing after only some senders have ended races with the rest.
        var untilClose = new AtomicInteger(random.nextInt(3) == 0 ? 1 : senders);
        for (int i = senders + 1 + random.nextInt(8); i > 0; i--) {
            Account account = ledger.open();
            var target = new Target();
            targets.add(target);
            boolean sends = i <= senders;
            round.start(random, own -> {
                target.expose(() -> traffic.work(round, own, account, sends));
                if (sends && untilClose.decrementAndGet() == 0) channels.forEach(Channel::close);
            });
        }
        if (traffic.harassed) Target.harass(round, random, targets);
    }

    private void work(Round round, SplittableRandom random, Account account, boolean sends) {
        boolean open = true;
        for (int left = sends ? random.nextInt(1500) : Integer.MAX_VALUE; open && left > 0; left--) {
            try {
                Pauses.sometimes(random);
                open = sends ? send(random, account) : receive(random, account);
                if (sends && left % 64 == 0) round.advance();
            } catch (InterruptedException e) {
                if (!harassed) throw new AssertionError("an interrupt from nowhere", e);
            }
        }
    }

    /** Tries to send one value. Returns false once a channel is closed. */
    boolean send(SplittableRandom random, Account account) throws InterruptedException {
        Parcel parcel = account.next();
        Channel<Parcel> any = channels.get(random.nextInt(channels.size()));
        try {
            boolean sent = switch (random.nextInt(4)) {
                case 0 -> any.trySend(parcel);
                case 1 -> select(random, channel -> channel.onSend(parcel, () -> true));
                default -> {
                    if (channels.size() > 1) yield select(random, channel -> channel.onSend(parcel, () -> true));
                    any.send(parcel);
                    yield true;
                }
            };
            if (sent) account.sent();
            return true;
        } catch (ChannelClosedException _) {
            return false;
        }
    }

    /** Tries to receive one value. Returns false once all channels are closed and drained. */
    boolean receive(SplittableRandom random, Account account) throws InterruptedException {
        int index = random.nextInt(channels.size());
        Channel<Parcel> any = channels.get(index);
        int form = random.nextInt(4);
        if (form == 0) {
            check(any.size() <= any.capacity(), "a channel holds more than its capacity");
            Parcel parcel = any.tryReceive();
            if (parcel != null) account.received(index, parcel);
            return true;
        }
        try {
            if (form > 1 && channels.size() == 1) {
                account.received(index, any.receive());
            } else {
                select(
                        random,
                        channel -> channel.onReceive(parcel -> {
                            account.received(channels.indexOf(channel), parcel);
                            return true;
                        }));
            }
            return true;
        } catch (ChannelClosedException _) {
            return drain(account);
        }
    }

    private boolean drain(Account account) throws InterruptedException {
        for (int index = 0; index < channels.size(); index++) {
            for (Parcel parcel; (parcel = channels.get(index).receiveOrNull()) != null; ) {
                account.received(index, parcel);
            }
        }
        return false;
    }

    private boolean select(SplittableRandom random, Function<Channel<Parcel>, Case<Boolean, RuntimeException>> caseOf)
            throws InterruptedException {
        var cases = new ArrayList<>(channels.stream().map(caseOf).toList());
        switch (random.nextInt(6)) {
            case 0 -> cases.add(Go.otherwise(() -> false));
            case 1 -> cases.add(cases.getFirst()); // one channel twice
            case 2, 3 -> {
                if (!patient) cases.add(Go.timeout(Pauses.upTo(random, 500), () -> false));
            }
            default -> {}
        }
        return Go.<Boolean, RuntimeException>select(cases);
    }
}

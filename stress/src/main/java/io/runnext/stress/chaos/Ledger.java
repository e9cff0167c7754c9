package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks that every value that was sent arrives exactly once, whole and in order. Each actor writes an account of its
 * own, with plain fields, so that the books add no fence between channel operations.
 */
final class Ledger {
    /** Its fields are not final, so only the channel publishes them. */
    static final class Parcel {
        int sender;
        int number;
    }

    /** One actor's sends and receipts. */
    final class Account {
        private final int id = accounts.size() + 1;
        private final List<Parcel> received = new ArrayList<>();
        private final Map<List<Integer>, Integer> latest = new HashMap<>();
        private int sent;

        /** The value to send next. It stays the same number until {@link #sent}. */
        Parcel next() {
            var parcel = new Parcel();
            parcel.sender = id;
            parcel.number = sent + 1;
            return parcel;
        }

        void sent() {
            sent++;
        }

        void received(int channel, Parcel parcel) {
            check(parcel.sender > 0 && parcel.number > 0, "a value arrived before its fields");
            Integer before = latest.put(List.of(channel, parcel.sender), parcel.number);
            if (before != null) check(before < parcel.number, "value %d arrived after %d", parcel.number, before);
            received.add(parcel);
        }
    }

    private final List<Account> accounts = new ArrayList<>();

    Ledger(Round round) {
        round.atEnd(this::balance);
    }

    /** Only for the thread that starts the round. */
    Account open() {
        var account = new Account();
        accounts.add(account);
        return account;
    }

    private void balance() {
        List<int[]> arrivals = accounts.stream().map(each -> new int[each.sent]).toList();
        for (Account receiver : accounts) {
            for (Parcel parcel : receiver.received) {
                int[] counts = arrivals.get(parcel.sender - 1);
                check(parcel.number <= counts.length, "a value arrived although its send failed");
                counts[parcel.number - 1]++;
            }
        }
        for (int[] counts : arrivals) {
            for (int i = 0; i < counts.length; i++) {
                check(counts[i] == 1, "value %d of %d arrived %d times", i + 1, counts.length, counts[i]);
            }
        }
    }
}

package io.runnext.netpoll;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;

/** A {@code Selector}, whose own descriptor is what a virtual thread waits on. */
final class SelectorBehaviours extends Behaviours {
    @Behaviour
    void aKeyIsSelectedForAsLongAsItIsReady() throws Exception {
        try (var selector = Selector.open();
                var connection = Connection.ofChannel()) {
            SelectionKey key = register(connection, selector);
            for (int round = 0; round < 20; round++) {
                Task<Integer> selecting = waiting(() -> selector.select(_ -> {}));
                connection.feed(round);
                assertThat(selecting.join()).isEqualTo(1);
                assertThat(selector.select(_ -> {})).isEqualTo(1);
                assertThat(ChannelBehaviours.read(connection.near().getChannel()))
                        .isEqualTo(round);
            }
            key.interestOps(OP_WRITE);
            assertThat(selector.select()).isEqualTo(1);
        }
    }

    @Behaviour
    void aSelectTimesOut() throws Exception {
        try (var selector = Selector.open()) {
            assertTakesItsTime(() -> assertThat(selector.select(BRIEF_MILLIS)).isZero());
        }
    }

    @Behaviour
    void everyWakeupEndsASelect() throws Exception {
        try (var selector = Selector.open()) {
            for (int round = 0; round < 100; round++) {
                Task<Integer> selecting = start(selector::select);
                if (round % 2 == 0) selecting.parked();
                selector.wakeup();
                assertThat(selecting.join()).isZero();
            }
        }
    }

    @Behaviour
    void anInterruptEndsASelectAndLeavesTheSelectorOpen() throws Exception {
        try (var selector = Selector.open()) {
            Task<Boolean> selecting = waiting(() -> selector.select() == 0 && Thread.interrupted());
            selecting.thread().interrupt();
            assertThat(selecting.join()).isTrue();
            assertThat(selector.isOpen()).isTrue();
        }
    }

    @Behaviour
    void closeEndsASelect() throws Exception {
        var selector = Selector.open();
        Task<Integer> selecting = waiting(selector::select);
        selector.close();
        assertThat(selecting.join()).isZero();
    }

    @Behaviour
    void aChannelMovesBetweenBlockingReadsAndASelector() throws Exception {
        try (var connection = Connection.ofChannel()) {
            for (int round = 0; round < 3; round++) {
                Task<Integer> reader = waiting(connection::read);
                connection.feed(1);
                assertThat(reader.join()).isEqualTo(1);
                try (var selector = Selector.open()) {
                    register(connection, selector);
                    Task<Integer> selecting = waiting(selector::select);
                    connection.feed(2);
                    assertThat(selecting.join()).isEqualTo(1);
                }
                connection.near().getChannel().configureBlocking(true);
                assertThat(connection.read()).isEqualTo(2);
            }
        }
    }

    private static SelectionKey register(Connection connection, Selector selector) throws IOException {
        return connection.near().getChannel().configureBlocking(false).register(selector, OP_READ);
    }
}

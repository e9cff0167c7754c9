package io.runnext;

import io.runnext.internal.channel.Conduit;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a send on a closed channel, a receive from a closed and drained one, and a second close. Its cause is the
 * one that the channel was closed with, if any.
 */
public final class ChannelClosedException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    private ChannelClosedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    static ChannelClosedException of(String operation, Conduit conduit) {
        return new ChannelClosedException(operation + " closed channel", conduit.closeCause());
    }
}

package io.runnext.internal.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Await;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class NativeCallsTest {
    @Test
    void aThreadIsInOneWhileItReadsButNotBeforeOrAfter() throws Exception {
        Jdk.require();
        Pipe pipe = Pipe.open();
        var spinning = new CompletableFuture<Boolean>();
        var mayRead = new AtomicBoolean();
        try (var source = pipe.source();
                var sink = pipe.sink()) {
            var reader = new Thread(new FutureTask<>(() -> {
                spinning.complete(true);
                while (!mayRead.get()) {}
                return source.read(ByteBuffer.allocate(1));
            }));
            assertThat(NativeCalls.isInOne(reader)).isFalse();
            reader.start();
            spinning.get();
            Await.until("it computes", () -> !NativeCalls.isInOne(reader));
            mayRead.set(true);
            Await.until("it reads", () -> NativeCalls.isInOne(reader));
            sink.write(ByteBuffer.allocate(1));
            reader.join();
            assertThat(NativeCalls.isInOne(reader)).isFalse();
        }
    }
}

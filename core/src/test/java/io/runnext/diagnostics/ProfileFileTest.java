package io.runnext.diagnostics;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.runnext.Diagnostics;
import io.runnext.internal.diagnostics.profile.ProfileFile;
import io.runnext.testkit.Await;
import io.runnext.testkit.Mode;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileFileTest {
    @TempDir
    Path folder;

    @Test
    void profilesThatAreOpenAtExitAreWrittenAndLeaveNothingElse() throws Exception {
        Programs.run(Mode.LIBRARY, ProfileFileTest.class, "exitWithOpenProfiles", "-Djava.io.tmpdir=" + folder);

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("cpu", "block");
        assertThat(unzipped("cpu")).contains("samples", "nanoseconds");
        assertThat(unzipped("block")).contains("contentions", "delay");
    }

    @Test
    void whoeverClosesSecondWaitsForTheFile() throws Exception {
        Path file = folder.resolve("profile");
        var finishing = new CompletableFuture<Boolean>();
        var content = new CompletableFuture<byte[]>();
        ProfileFile profile = ProfileFile.start(file, () -> () -> {
            finishing.complete(true);
            return content.join();
        });
        var first = closeAndRead(profile, file);
        var second = closeAndRead(profile, file);

        Thread.ofPlatform().start(first);
        finishing.get();
        Thread late = Thread.ofPlatform().start(second);
        Await.until("it waits or has ended", () -> late.getState() == Thread.State.BLOCKED || !late.isAlive());
        content.complete(new byte[] {7});

        assertThat(second.get()).containsExactly(7);
        assertThat(first.get()).containsExactly(7);
    }

    @Test
    void aProfileThatFailedToCloseIsNotKeptUntilExit() throws Exception {
        var profile = new WeakReference<>(ProfileFile.start(folder.resolve("profile"), () -> () -> {
            throw new IOException("no samples");
        }));

        assertThatIOException().isThrownBy(() -> profile.get().close()).withMessage("no samples");
        Await.until("it is collected", () -> {
            System.gc();
            return profile.refersTo(null);
        });
    }

    static void exitWithOpenProfiles() throws IOException {
        Path folder = Path.of(System.getProperty("java.io.tmpdir"));
        var _ = Diagnostics.startCpuProfile(folder.resolve("cpu"));
        var _ = Diagnostics.startBlockProfile(folder.resolve("block"));
    }

    private static FutureTask<byte[]> closeAndRead(ProfileFile profile, Path file) {
        return new FutureTask<>(() -> {
            profile.close();
            return Files.readAllBytes(file);
        });
    }

    private String unzipped(String name) throws IOException {
        try (var in = new GZIPInputStream(Files.newInputStream(folder.resolve(name)))) {
            return new String(in.readAllBytes(), ISO_8859_1);
        }
    }
}

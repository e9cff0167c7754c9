package io.runnext.netpoll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Sockets and threads behave alike in every {@link Setting}. Each setting needs a JVM of its own. */
class SameBehaviourTest {
    private static final String PASSWORD = "throwaway";

    @TempDir
    private static Path folder;

    @TestFactory
    Stream<DynamicNode> everyBehaviourHoldsInEverySetting() throws Exception {
        Path keys = folder.resolve("keys.p12");
        Command.of(Path.of(System.getProperty("java.home"), "bin", "keytool"), "-genkeypair", "-keyalg", "EC")
                .add("-dname", "CN=test", "-keystore", keys, "-storepass", PASSWORD)
                .run()
                .successfulOut();
        return Stream.of(Setting.values()).map(setting -> verdicts(setting, run(setting, keys)));
    }

    private static Child.Result run(Setting setting, Path keys) {
        Command java = setting.java();
        for (String store : new String[] {"-Djavax.net.ssl.keyStore", "-Djavax.net.ssl.trustStore"}) {
            java.add(store + "=" + keys, store + "Password=" + PASSWORD);
        }
        // The default time-out does not cover a factory's stream.
        return Assertions.assertTimeoutPreemptively(
                Duration.ofMinutes(2), java.main(BehaviourRunner.class, setting)::run);
    }

    private static DynamicNode verdicts(Setting setting, Child.Result result) {
        var whole = dynamicTest("runsQuietlyOnItsOwnCarriers", () -> {
            assertThat(result.successfulOut()).as(setting.name()).contains(setting.carrier());
            assertThat(result.err()).as(setting.name()).isEmpty();
        });
        var each = BehaviourRunner.behaviours().stream()
                .map(BehaviourRunner::name)
                .map(name -> dynamicTest(name, () -> {
                    Matcher verdict =
                            Pattern.compile("(?s)<" + name + ">(.*?)</>").matcher(result.out());
                    assertThat(verdict.find() ? verdict.group(1) : "no verdict")
                            .as("%s in %s", name, setting)
                            .isEqualTo("holds");
                }));
        return dynamicContainer(setting.name(), Stream.concat(Stream.of(whole), each));
    }
}

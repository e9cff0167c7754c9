package io.runnext.internal.preempt;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PollTransformerTest {
    private static final byte[] LOOP = Bytecodes.plainLoop(Bytecodes.NAME);

    private final PollTransformer transformer = new PollTransformer(List.of("com.excluded."), new Rig().sites);
    private final ClassLoader loader = new Rig.IsolatedLoader();

    @ParameterizedTest
    @CsvSource({
        "example.Subject, false, true",
        "com.excluded.deep.Subject, false, false",
        "com.excludedness.Subject, false, true",
        "io.runnext.internal.scheduler.Subject, false, false",
        "io.runnext.Subject, true, false",
        "io.runnext.Subject, false, true",
        "io.runnext.bench.Subject, true, true"
    })
    void onlyApplicationClassesGetPolls(String name, boolean fromOwnJar, boolean polled) {
        ProtectionDomain domain = (fromOwnJar ? LoopPolls.class : getClass()).getProtectionDomain();
        for (String givenName : Arrays.asList(name.replace('.', '/'), null)) {
            byte[] result = transformer.transform(
                    loader.getUnnamedModule(), loader, givenName, null, domain, Bytecodes.plainLoop(name));
            assertThat(result != null).isEqualTo(polled);
        }
    }

    @Test
    void jdkClassesGetNoPolls() {
        Module compiler = ModuleLayer.boot().findModule("jdk.compiler").orElseThrow();
        assertThat(transform(Object.class.getModule(), null, LOOP)).isNull();
        assertThat(transform(loader.getUnnamedModule(), ClassLoader.getPlatformClassLoader(), LOOP))
                .isNull();
        assertThat(transform(compiler, compiler.getClassLoader(), LOOP)).isNull();
    }

    @Test
    void loaderThatHidesTheHookGetsNoPolls() {
        var sandbox = new ClassLoader(null) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!name.equals("java.lang.Object")) throw new ClassNotFoundException(name);
                return Object.class;
            }
        };
        assertThat(transform(sandbox.getUnnamedModule(), sandbox, LOOP)).isNull();
    }

    @Test
    void damagedClassNeverMakesTheTransformerThrowOrWriteToItsInput() {
        byte[] intact = Rig.bytesOf(Loops.class);
        var random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            byte[] damaged = Arrays.copyOf(intact, round % 10 == 0 ? 1 + random.nextInt(intact.length) : intact.length);
            for (int i = 0; i < 3; i++) damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            byte[] input = damaged.clone();
            transform(loader.getUnnamedModule(), loader, input);
            assertThat(input).isEqualTo(damaged);
        }
    }

    private byte[] transform(Module module, ClassLoader definer, byte[] bytes) {
        return transformer.transform(module, definer, "example/Subject", null, null, bytes);
    }
}

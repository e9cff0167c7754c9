package io.runnext.internal.preempt;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.jdk.Jdk;
import io.runnext.testkit.Await;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ModuleAttribute;
import java.lang.constant.ModuleDesc;
import java.lang.constant.PackageDesc;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Installs polls through a real {@link Instrumentation}, with no scheduler behind them. */
class LoopPollsTest {
    @TempDir
    Path folder;

    @Test
    void namedModulePollsThroughRetransformationAndRedefinitionUnseenByALaterAgent() throws Exception {
        var result = Command.java(Mode.LIBRARY)
                .add("-javaagent:" + agentJar(), "--module-path", module(), "--add-modules", "example")
                .main(Application.class)
                .run();
        assertThat(result.successfulOut().lines())
                .containsExactly(
                        "the other agent saw polls: false",
                        "loaded: polled",
                        "retransformed: polled",
                        "redefined: polled",
                        "first code, still running: polled");
    }

    private Path agentJar() throws Exception {
        var manifest = new Manifest();
        var attributes = manifest.getMainAttributes();
        attributes.putValue("Manifest-Version", "1.0");
        attributes.putValue("Premain-Class", Application.class.getName());
        attributes.putValue("Can-Retransform-Classes", "true");
        attributes.putValue("Can-Redefine-Classes", "true");
        Path jar = folder.resolve("agent.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return jar;
    }

    private Path module() throws Exception {
        Path root = folder.resolve("module");
        Files.write(Files.createDirectories(root.resolve("example")).resolve("Subject.class"), Application.subject());
        var descriptor = ModuleAttribute.of(
                ModuleDesc.of("example"),
                module -> module.requires(ModuleDesc.of("java.base"), ClassFile.ACC_MANDATED, null)
                        .exports(PackageDesc.of("example"), 0));
        Files.write(root.resolve("module-info.class"), ClassFile.of().buildModule(descriptor));
        return root;
    }

    public static final class Application implements ClassFileTransformer {
        private static final AtomicReference<Thread> ASKED = new AtomicReference<>();
        private static Instrumentation instrumentation;
        private static LoopPolls polls;
        private static volatile byte[] seenByOtherAgent;

        public static void premain(String options, Instrumentation given) {
            Jdk.require();
            instrumentation = given;
            polls = LoopPolls.install(given, List.of(), new AtomicInteger(1), Rig.handle(Application::poll));
            given.addTransformer(new Application());
        }

        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            if ("example/Subject".equals(name)) seenByOtherAgent = bytes;
            return null;
        }

        private static boolean poll() {
            boolean yields = ASKED.compareAndSet(Thread.currentThread(), null);
            if (yields) LockSupport.park();
            return yields;
        }

        static byte[] subject() {
            return Bytecodes.subject(code -> code.goto_(code.newBoundLabel()));
        }

        public static void main(String[] arguments) throws Exception {
            Class<?> subject = Class.forName(Bytecodes.NAME);
            boolean sawPolls = new ClassBytes(seenByOtherAgent).hasText(PollHook.METHOD_NAME);
            System.out.println("the other agent saw polls: " + sawPolls);
            Thread first = preempt("loaded", spin(subject));
            instrumentation.retransformClasses(subject);
            preempt("retransformed", spin(subject));
            instrumentation.redefineClasses(new ClassDefinition(subject, subject()));
            preempt("redefined", spin(subject));
            LockSupport.unpark(first);
            preempt("first code, still running", first);
        }

        private static Thread spin(Class<?> subject) {
            return Thread.startVirtualThread(new FutureTask<>(() -> Bytecodes.run(subject, 0)));
        }

        private static Thread preempt(String what, Thread hog) throws InterruptedException {
            ASKED.set(hog);
            polls.request(hog, () -> hog.equals(ASKED.get()));
            Await.until(what, () -> ASKED.get() == null);
            System.out.println(what + ": polled");
            return hog;
        }
    }
}

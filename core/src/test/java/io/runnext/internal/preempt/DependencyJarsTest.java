package io.runnext.internal.preempt;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Rewrites every class of every jar on the tests' class path. */
class DependencyJarsTest {
    private static final Rig RIG = new Rig();
    private static final Map<String, byte[]> ORIGINALS = new HashMap<>();
    private static final Map<String, byte[]> POLLED = new TreeMap<>();

    @BeforeAll
    static void rewriteEveryClass() throws IOException {
        for (String path : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (path.endsWith(".jar")) read(path);
        }
        ORIGINALS.forEach((name, bytes) -> POLLED.compute(name, (_, _) -> RIG.rewrite(bytes)));
        for (String library :
                List.of("kotlin.collections.", "kotlinx.coroutines.", "org.apache.commons.collections.")) {
            assertThat(POLLED.keySet()).anyMatch(name -> name.startsWith(library));
        }
    }

    private static void read(String path) throws IOException {
        try (var jar = new JarFile(path)) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (!entry.getName().endsWith(".class")) continue;
                byte[] bytes = jar.getInputStream(entry).readAllBytes();
                ORIGINALS.put(new ClassBytes(bytes).name().replace('/', '.'), bytes);
            }
        }
    }

    @Test
    void jvmVerifiesEveryRewrittenClassThatItCouldLinkBefore() throws Exception {
        ClassLoader before = loaderOf(Map.of());
        ClassLoader after = loaderOf(POLLED);
        int linked = 0;
        for (String name : POLLED.keySet()) {
            if (links(name, after)) linked++;
            else assertThat(links(name, before)).as(name).isFalse();
        }
        assertThat(linked).isGreaterThan(POLLED.size() * 9 / 10);
    }

    @Test
    void nothingButPollsIsAdded() {
        POLLED.forEach((name, bytes) -> {
            List<MethodModel> before = ClassFile.of().parse(ORIGINALS.get(name)).methods();
            List<MethodModel> after = ClassFile.of().parse(bytes).methods();
            assertThat(after).hasSameSizeAs(before);
            for (int i = 0; i < before.size(); i++) {
                assertThat(listing(after.get(i)))
                        .as("%s.%s", name, before.get(i).methodName())
                        .isEqualTo(listing(before.get(i)));
            }
        });
    }

    private static List<String> listing(MethodModel method) {
        return method.code()
                .map(code -> Listing.withoutPolls(code, RIG.sites.hookInternalName()))
                .orElse(List.of());
    }

    /** Listing a class's methods makes the JVM verify it, and runs none of its code. */
    private static boolean links(String name, ClassLoader loader) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, loader).getDeclaredMethods() != null;
        } catch (NoClassDefFoundError optionalDependencyIsMissing) {
            return false;
        }
    }

    private static ClassLoader loaderOf(Map<String, byte[]> replacements) {
        return new Rig.IsolatedLoader() {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (!ORIGINALS.containsKey(name)) throw new ClassNotFoundException(name);
                return define(replacements.getOrDefault(name, ORIGINALS.get(name)));
            }
        };
    }
}

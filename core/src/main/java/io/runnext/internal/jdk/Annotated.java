package io.runnext.internal.jdk;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/**
 * Loads a class of this package so that the JVM obeys its compiler annotations, which it otherwise ignores outside the
 * JDK. Each call makes a separate hidden copy, with its own statics and its own profile.
 */
final class Annotated {
    private static final Class<?> FLAGS = Internals.type("java.lang.invoke.MethodHandleNatives$Constants");
    private static final int HIDDEN_AND_ANNOTATED =
            Internals.intConstant(FLAGS, "HIDDEN_CLASS") | Internals.intConstant(FLAGS, "ACCESS_VM_ANNOTATIONS");

    private Annotated() {}

    /** An instance of a copy of the top-level class, on which no constructor has run. */
    static Object copyOf(Class<?> template) {
        try (InputStream in = template.getResourceAsStream(template.getSimpleName() + ".class")) {
            byte[] bytes = Objects.requireNonNull(in, "runnext's class files are not readable")
                    .readAllBytes();
            return Internals.UNSAFE.allocateInstance(Internals.LANG.defineClass(
                    template.getClassLoader(),
                    template,
                    template.getName(),
                    bytes,
                    template.getProtectionDomain(),
                    true,
                    HIDDEN_AND_ANNOTATED,
                    null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InstantiationException e) {
            throw Internals.missing(e);
        }
    }
}

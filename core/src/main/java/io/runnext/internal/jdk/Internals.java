package io.runnext.internal.jdk;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import jdk.internal.access.JavaLangAccess;
import jdk.internal.access.SharedSecrets;
import jdk.internal.misc.Unsafe;

/** Finds the JDK's private members by name. A missing one fails start-up, never a running scheduler. */
final class Internals {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static final JavaLangAccess LANG = SharedSecrets.getJavaLangAccess();
    static final MethodHandles.Lookup TRUSTED =
            (MethodHandles.Lookup) staticValue(MethodHandles.Lookup.class, "IMPL_LOOKUP");

    private Internals() {}

    /** Loads a class of the JDK without initialising it. */
    static Class<?> type(String name) {
        try {
            return Class.forName(name, false, null);
        } catch (ClassNotFoundException e) {
            throw missing(e);
        }
    }

    static long offset(Class<?> owner, String field) {
        return UNSAFE.objectFieldOffset(owner, field);
    }

    static Object staticValue(Class<?> owner, String name) {
        try {
            UNSAFE.ensureClassInitialized(owner);
            var field = owner.getDeclaredField(name);
            return UNSAFE.getReference(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field));
        } catch (NoSuchFieldException e) {
            throw missing(e);
        }
    }

    static int intConstant(Class<?> owner, String name) {
        try {
            var field = owner.getDeclaredField(name);
            return UNSAFE.getInt(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field));
        } catch (NoSuchFieldException e) {
            throw missing(e);
        }
    }

    /** A handle on any method. Its reference types are erased to Object, since we cannot name them all. */
    static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
        try {
            MethodHandle handle =
                    TRUSTED.unreflect(owner.getDeclaredMethod(name, parameters)).asFixedArity();
            return handle.asType(handle.type().erase());
        } catch (ReflectiveOperationException e) {
            throw missing(e);
        }
    }

    /** Like {@link #method}, for a constructor. */
    static MethodHandle constructor(Class<?> owner, Class<?>... parameters) {
        try {
            MethodHandle handle = TRUSTED.findConstructor(owner, MethodType.methodType(void.class, parameters));
            return handle.asType(handle.type().erase());
        } catch (ReflectiveOperationException e) {
            throw missing(e);
        }
    }

    static IllegalStateException missing(ReflectiveOperationException cause) {
        return new IllegalStateException("this JDK's internals are not the ones that runnext knows: " + cause, cause);
    }

    /** For the catch clause of a method handle call: errors and unchecked exceptions pass unchanged. */
    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) throw error;
        return thrown instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(thrown);
    }
}

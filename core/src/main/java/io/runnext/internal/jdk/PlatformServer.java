package io.runnext.internal.jdk;

import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import jdk.internal.misc.Unsafe;

/**
 * Tells when the platform MBean server exists, without creating it. That would take 100 ms, and start
 * {@code java.util.logging} before the application could choose its log manager.
 *
 * <p>The factory adds each new server to a list, which we replace by one that listens. This class does without
 * {@link Internals}, because the agent also uses it on a JDK that the scheduler refuses.
 */
public final class PlatformServer {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private PlatformServer() {}

    /** Runs the action now if the server exists, or else on its creator, before anybody else can see the server. */
    @SuppressWarnings({"unchecked", "LockOnNonEnclosingClassLiteral"}) // the field's type, and its own locks
    public static void whenCreated(Consumer<MBeanServer> action) throws NoSuchFieldException {
        Field existing = ManagementFactory.class.getDeclaredField("platformMBeanServer");
        Field servers = MBeanServerFactory.class.getDeclaredField("mBeanServerList");
        UNSAFE.ensureClassInitialized(MBeanServerFactory.class);
        synchronized (ManagementFactory.class) { // the JDK's own locks, in its order
            if (read(existing) instanceof MBeanServer server) {
                action.accept(server);
                return;
            }
            synchronized (MBeanServerFactory.class) {
                var listening = new Listening((List<MBeanServer>) read(servers), action);
                UNSAFE.putReferenceVolatile(
                        UNSAFE.staticFieldBase(servers), UNSAFE.staticFieldOffset(servers), listening);
            }
        }
    }

    private static Object read(Field field) {
        return UNSAFE.getReferenceVolatile(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field));
    }

    private static final class Listening extends ArrayList<MBeanServer> {
        private final Consumer<MBeanServer> action;

        Listening(List<MBeanServer> servers, Consumer<MBeanServer> action) {
            super(servers);
            this.action = action;
        }

        @Override
        public boolean add(MBeanServer server) {
            if (Thread.holdsLock(ManagementFactory.class)) action.accept(server); // else it is a private server
            return super.add(server);
        }
    }
}

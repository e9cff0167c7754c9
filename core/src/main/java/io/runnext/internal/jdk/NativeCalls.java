package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;

import java.lang.invoke.MethodHandle;

/**
 * Tells whether a platform thread is in a native call, from the JVM's own record of it. {@code getThreadInfo} will not
 * do: without a safepoint it crashes JDK 25 if a virtual thread leaves that carrier meanwhile, and a safepoint waits for
 * every counted loop.
 *
 * <p><b>Ordering.</b> A thread that ends clears the record's address under its own monitor, before the record is freed.
 */
public final class NativeCalls {
    /** HotSpot's thread states. */
    private static final int IN_NATIVE = 4;

    private static final int IN_VM = 6;
    private static final int IN_JAVA = 8;

    private static final MethodHandle FIND_SYMBOL = Internals.method(
            ClassLoader.class, "findNative", ClassLoader.class, Class.class, String.class, String.class);
    private static final long RECORD = Internals.offset(Thread.class, "eetop");
    private static final long STATE = fieldOffset("JavaThread", "_thread_state");

    static {
        int own = state(Carriers.current());
        if (own != IN_VM && own != IN_JAVA) throw new IllegalStateException("a running thread has the state " + own);
    }

    private NativeCalls() {}

    /** The answer may be stale by the time it is used. */
    public static boolean isInOne(Thread platform) {
        return state(platform) == IN_NATIVE;
    }

    private static int state(Thread platform) {
        synchronized (platform) {
            long record = UNSAFE.getLongVolatile(platform, RECORD);
            return record == 0 ? 0 : UNSAFE.getIntVolatile(null, record + STATE);
        }
    }

    /** Looks in the table of its own structures that HotSpot exports for debuggers. */
    private static long fieldOffset(String type, String field) {
        long typeName = exported("gHotSpotVMStructEntryTypeNameOffset");
        long fieldName = exported("gHotSpotVMStructEntryFieldNameOffset");
        long stride = exported("gHotSpotVMStructEntryArrayStride");
        for (long entry = exported("gHotSpotVMStructs"); UNSAFE.getAddress(entry + typeName) != 0; entry += stride) {
            if (spells(UNSAFE.getAddress(entry + typeName), type)
                    && spells(UNSAFE.getAddress(entry + fieldName), field))
                return UNSAFE.getLong(entry + exported("gHotSpotVMStructEntryOffsetOffset"));
        }
        throw Internals.missing(new NoSuchFieldException(type + "::" + field));
    }

    private static long exported(String symbol) {
        long address;
        try {
            address = (long) FIND_SYMBOL.invoke((Object) null, (Object) Thread.class, (Object) symbol, (Object) symbol);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
        if (address == 0) throw Internals.missing(new NoSuchFieldException(symbol));
        return UNSAFE.getLong(address);
    }

    private static boolean spells(long address, String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            if (UNSAFE.getByte(address + i) != ascii.charAt(i)) return false;
        }
        return UNSAFE.getByte(address + ascii.length()) == 0;
    }
}

package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;

import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import jdk.internal.vm.VMSupport;

/**
 * Adds computed entries to the agent properties, which a tool reads through the JVM's attach mechanism. That needs no
 * port and no agent in the target, and runs on the JVM's attach thread, however busy the goroutines are.
 */
public abstract class AttachReplies extends Properties {
    /** Only the attach thread uses it. */
    private Properties latest = new Properties();

    protected AttachReplies() {
        super(VMSupport.getAgentProperties());
    }

    /** The entries for the tool that is asking now. */
    protected abstract Properties reply();

    public final void install() {
        try {
            var field = VMSupport.class.getDeclaredField("agentProps");
            UNSAFE.putReferenceVolatile(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field), this);
        } catch (NoSuchFieldException e) {
            throw Internals.missing(e);
        }
    }

    /** The folder where the JVM keeps its own attach files, whatever {@code java.io.tmpdir} says. */
    protected static String attachFolder() {
        return VMSupport.getVMTemporaryDirectory();
    }

    /** The JDK calls this first, and then {@link #getProperty} once for each name. */
    @Override
    public final Set<String> stringPropertyNames() {
        latest = reply();
        Set<String> names = new HashSet<>(super.stringPropertyNames());
        names.addAll(latest.stringPropertyNames());
        return names;
    }

    @Override
    public final String getProperty(String name) {
        return latest.remove(name) instanceof String value ? value : super.getProperty(name); // a dump can be large
    }
}

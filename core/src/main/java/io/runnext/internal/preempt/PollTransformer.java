package io.runnext.internal.preempt;

import java.lang.instrument.ClassFileTransformer;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the classes that get polls. It takes no lock, and any thread may call it. */
final class PollTransformer implements ClassFileTransformer {
    private static final String OWN_PACKAGE = "io/runnext/";
    private static final String OWN_INTERNALS = "io/runnext/internal/";

    private final ClassLoader platformLoader = ClassLoader.getPlatformClassLoader();
    private final String ownLocation = location(PollTransformer.class.getProtectionDomain());
    private final String[] excludedPrefixes;
    private final Sites sites;

    PollTransformer(List<String> excludedPrefixes, Sites sites) {
        this.sites = sites;
        this.excludedPrefixes = new String[excludedPrefixes.size()];
        for (int i = 0; i < this.excludedPrefixes.length; i++) {
            this.excludedPrefixes[i] = excludedPrefixes.get(i).replace('.', '/');
        }
    }

    @Override
    public byte @Nullable [] transform(
            Module module,
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        // The JDK keeps unlocked caches on each carrier, so its code must never yield.
        if (loader == null || platformLoader.equals(loader) || isJdk(module)) return null;
        try {
            if (isExcluded(name != null ? name : new ClassBytes(bytes).name(), domain)) return null;
            byte[] polled = ClassRewriter.addPolls(new ClassBytes(bytes), sites);
            return polled != null && sites.isHookVisibleTo(loader) ? polled : null;
        } catch (RuntimeException | LinkageError | VirtualMachineError _) {
            // The JVM judges the class as it was written, and the scheduler's retake covers its loops.
            return null;
        }
    }

    private static boolean isJdk(Module module) {
        return module.isNamed() && module.getName().startsWith("jdk.");
    }

    private boolean isExcluded(String name, @Nullable ProtectionDomain domain) {
        if (name.startsWith(OWN_INTERNALS)) return true;
        boolean inOwnPackage = name.startsWith(OWN_PACKAGE) && name.indexOf('/', OWN_PACKAGE.length()) < 0;
        if (inOwnPackage && location(domain).equals(ownLocation)) return true;
        for (String prefix : excludedPrefixes) {
            if (name.startsWith(prefix)) return true;
        }
        return false;
    }

    private static String location(@Nullable ProtectionDomain domain) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        URL location = source == null ? null : source.getLocation();
        return location == null ? "" : location.getPath();
    }
}

package io.runnext.internal.support;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Reads a setting from its system property, or else from the same name in capitals in the environment. */
public final class Settings {
    /** Every setting. The launcher reads {@code runnext.root}, and the JUnit module {@code runnext.seed}. */
    private static final Set<String> NAMES = Set.of(
            "runnext.cpuprofile",
            "runnext.deadlocks",
            "runnext.enabled",
            "runnext.http",
            "runnext.maxprocs",
            "runnext.maxthreads",
            "runnext.netpoll",
            "runnext.polls",
            "runnext.polls.exclude",
            "runnext.required",
            "runnext.root",
            "runnext.scheddetail",
            "runnext.schedtrace",
            "runnext.seed",
            "runnext.trace");

    private Settings() {}

    /** Prints a line for each system property that looks like a setting and is none, such as a misspelt one. */
    public static void warnOfUnknown() {
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("runnext.") && !NAMES.contains(name)) {
                System.err.println("runnext: the system property " + name + " names no setting, and is ignored");
            }
        }
    }

    /** The value of, for example, {@code runnext.maxprocs} or {@code RUNNEXT_MAXPROCS}. Blank counts as unset. */
    public static Optional<String> text(String name) {
        return Optional.ofNullable(System.getProperty(name, System.getenv(variable(name))))
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }

    /** A whole number within the bounds, both included. */
    public static OptionalInt integer(String name, int least, int most) {
        Optional<String> text = text(name);
        if (text.isEmpty()) return OptionalInt.empty();
        String expected = "a whole number from " + least + " to " + most;
        try {
            int value = Integer.parseInt(text.get());
            if (value >= least && value <= most) return OptionalInt.of(value);
        } catch (NumberFormatException e) {
            throw invalid(name, expected, text.get());
        }
        throw invalid(name, expected, text.get());
    }

    /** {@code true} or {@code false}. */
    public static boolean flag(String name, boolean byDefault) {
        String text = text(name).orElse(Boolean.toString(byDefault));
        if (text.equalsIgnoreCase("true")) return true;
        if (text.equalsIgnoreCase("false")) return false;
        throw invalid(name, "true or false", text);
    }

    /** The error for a setting whose value is not what was expected. */
    public static IllegalArgumentException invalid(String name, String expected, String value) {
        String source = System.getProperty(name) != null ? name : variable(name) + " (" + name + ")";
        return new IllegalArgumentException(source + " must be " + expected + ", not \"" + value + "\"");
    }

    private static String variable(String name) {
        return name.toUpperCase(Locale.ROOT).replace('.', '_');
    }
}

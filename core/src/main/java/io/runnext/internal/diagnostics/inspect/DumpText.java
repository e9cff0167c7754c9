package io.runnext.internal.diagnostics.inspect;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.runnext.internal.jdk.Stacks;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.regex.Pattern;

/** How goroutines are written. Each block begins with a blank line. */
public final class DumpText {
    private static final int MOST_LISTED = 10;
    private static final int LONGEST_NAME = 100;

    /** What could break a line or steer a terminal. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private record Likeness(String status, List<StackTraceElement> stack) {}

    private DumpText() {}

    /** One block for each set with the same status and stack, the largest first. */
    public static String groups(List<Sighting> sightings) {
        return sightings.stream()
                .collect(groupingBy(seen -> new Likeness(seen.status(), seen.stack()), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingInt(group -> -group.size()))
                .map(DumpText::group)
                .collect(joining());
    }

    /** Nothing for a thread that is outside Java, such as the launcher's after main has returned. */
    static String thread(Thread thread) {
        List<StackTraceElement> stack = Frames.trim(Stacks.of(thread));
        if (stack.isEmpty()) return "";
        return "\nthread " + quoted(thread.getName()) + " [" + thread.getState() + "]:\n" + frames(stack);
    }

    static String goroutines(long count) {
        return count + (count == 1 ? " goroutine" : " goroutines");
    }

    static String frames(List<StackTraceElement> stack) {
        return stack.stream()
                .map(frame -> "\tat " + printable(frame.toString()) + "\n")
                .collect(joining());
    }

    static String label(long id, String name) {
        return name.isEmpty() ? Long.toString(id) : id + " " + quoted(name);
    }

    static String quoted(String name) {
        return '"' + printable(name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME) + "..." : name) + '"';
    }

    private static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }

    private static String group(List<Sighting> group) {
        Sighting first = group.getFirst();
        String status = " [" + first.status() + waited(group) + "]:";
        String members = some(group, seen -> label(seen.id(), seen.name()));
        String header =
                group.size() == 1 ? "goroutine " + members + status : goroutines(group.size()) + status + " " + members;
        List<Long> creators = group.stream().map(Sighting::creatorId).distinct().toList();
        return "\n" + header + "\n" + frames(first.stack()) + "created by "
                + some(creators, id -> id == 0 ? "a thread that is no goroutine" : "goroutine " + id) + "\n";
    }

    private static String waited(List<Sighting> group) {
        LongSummaryStatistics nanos =
                group.stream().mapToLong(Sighting::waitedNanos).summaryStatistics();
        if (nanos.getMax() == 0) return "";
        String least = time(nanos.getMin());
        String most = time(nanos.getMax());
        return ", " + (least.equals(most) ? most : least + " to " + most);
    }

    private static String time(long nanos) {
        double seconds = nanos / 1e9;
        if (seconds < 1) return nanos / 1_000_000 + " ms";
        return seconds < 120 ? String.format(Locale.ROOT, "%.1f s", seconds) : (long) seconds / 60 + " minutes";
    }

    private static <T> String some(List<T> all, Function<T, String> naming) {
        String listed = all.stream().limit(MOST_LISTED).map(naming).collect(joining(", "));
        return all.size() > MOST_LISTED ? listed + " and " + (all.size() - MOST_LISTED) + " more" : listed;
    }
}

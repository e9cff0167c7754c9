package io.runnext.tools.report;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Supplier;

/** The rows of a table: the few largest of many. */
final class Largest<T> {
    static final int ROWS = 50;

    private record Sized<T>(long size, Supplier<T> row) {}

    private final Comparator<Sized<T>> bySize = Comparator.comparingLong(Sized::size);
    private final PriorityQueue<Sized<T>> kept = new PriorityQueue<>(bySize);

    /** The row is made at the end, if it is among the largest. */
    void offer(long size, Supplier<T> row) {
        if (kept.size() == ROWS) {
            if (size <= kept.element().size()) return;
            kept.remove();
        }
        kept.add(new Sized<>(size, row));
    }

    /** Largest first. */
    List<T> rows() {
        return kept.stream()
                .sorted(bySize.reversed())
                .map(sized -> sized.row().get())
                .toList();
    }
}

package io.runnext.tools.trace;

import io.runnext.internal.trace.TraceFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One generation's strings and stacks. An id that is not listed stands for an empty one. */
final class Tables {
    private final Map<Long, String> strings = new HashMap<>();
    private final Map<Long, List<Frame>> stacks = new HashMap<>();

    void addStrings(Numbers batch) throws TraceFormatException {
        while (batch.hasMore()) {
            batch.expect(TraceFormat.STRING);
            long id = batch.next();
            strings.put(id, batch.nextText(Numbers.atMost(TraceFormat.MAX_STRING_BYTES, batch.next(), "a string")));
        }
    }

    /** The strings must all have been added. */
    void addStacks(Numbers batch) throws TraceFormatException {
        while (batch.hasMore()) {
            batch.expect(TraceFormat.STACK);
            long id = batch.next();
            List<Frame> frames = new ArrayList<>();
            for (int left = Numbers.atMost(TraceFormat.MAX_FRAMES, batch.next(), "a stack"); left > 0; left--) {
                batch.next(); // the program counter
                frames.add(new Frame(string(batch.next()), string(batch.next()), batch.next()));
            }
            stacks.put(id, List.copyOf(frames));
        }
    }

    String string(long id) {
        return strings.getOrDefault(id, "");
    }

    List<Frame> stack(long id) {
        return stacks.getOrDefault(id, List.of());
    }
}

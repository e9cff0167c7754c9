package io.runnext.tools.trace;

import io.runnext.internal.trace.EventType;
import java.util.Iterator;
import java.util.List;

/** A cursor over one machine's events in one generation. It shows one event, until the reader moves on. */
public final class Event {
    /** Encoded events, and the time that the first one's delta counts from. */
    @SuppressWarnings("ArrayRecordComponent") // never compared or changed
    record Batch(long baseTime, byte[] bytes) {}

    /** Over a century, and far from overflowing when times are added. */
    private static final long MAX_TIME = 1L << 62;

    private static final EventType[] BY_CODE = new EventType[256];

    static {
        for (EventType type : EventType.values()) {
            BY_CODE[type.code()] = type;
        }
    }

    private final long machine;
    private final Iterator<Batch> batches;
    private final Tables tables;
    private final long[] arguments = new long[4];
    private Numbers numbers = new Numbers(new byte[0]);
    private EventType type = EventType.PROCESSOR_STATUS;
    private long time;

    Event(long machine, List<Batch> batches, Tables tables) {
        this.machine = machine;
        this.batches = batches.iterator();
        this.tables = tables;
    }

    /** Moves to the next event, or returns false at the end. */
    boolean advance() throws TraceFormatException {
        while (!numbers.hasMore()) {
            if (!batches.hasNext()) return false;
            Batch batch = batches.next();
            numbers = new Numbers(batch.bytes());
            time = checkedTime(batch.baseTime());
        }
        int code = numbers.nextByte();
        type = BY_CODE[code];
        if (type == null) throw new TraceFormatException("an event of type " + code + ", which runnext never writes");
        time = checkedTime(time + checkedTime(numbers.next()));
        for (int i = 0; i < type.arguments(); i++) {
            arguments[i] = numbers.next();
        }
        return true;
    }

    static long checkedTime(long time) throws TraceFormatException {
        if (time < 0 || time >= MAX_TIME) throw new TraceFormatException("a time out of range");
        return time;
    }

    public EventType type() {
        return type;
    }

    /** In nanoseconds. */
    public long time() {
        return time;
    }

    public long machine() {
        return machine;
    }

    /** An argument; {@link EventType} lists them. */
    public long number(int index) {
        return arguments[index];
    }

    /** An argument that names a string. */
    public String string(int index) {
        return tables.string(arguments[index]);
    }

    /** An argument that names a stack: innermost frame first, and empty if none was taken. */
    public List<Frame> stack(int index) {
        return tables.stack(arguments[index]);
    }
}

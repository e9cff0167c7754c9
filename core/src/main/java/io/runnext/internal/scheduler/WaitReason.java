package io.runnext.internal.scheduler;

/** Why a goroutine waits, with Go's word for it. */
public enum WaitReason {
    NONE(""),
    CHANNEL_SEND("chan send"),
    CHANNEL_RECEIVE("chan receive"),
    SELECT("select"),
    SLEEP("sleep"),
    IO("IO wait"),
    MUTEX("sync.Mutex.Lock"),
    CONDITION("sync.Cond.Wait"),
    WAIT_GROUP("sync.WaitGroup.Wait"),
    JOIN("semacquire");

    private static final WaitReason[] ALL = values();

    @SuppressWarnings("EnumOrdinal") // only ever turned back by of()
    final byte code = (byte) ordinal();

    private final String label;

    WaitReason(String label) {
        this.label = label;
    }

    static WaitReason of(byte code) {
        return ALL[code];
    }

    public String label() {
        return label;
    }
}

package io.runnext.tools.trace;

/** One frame of a stack. The line is zero if unknown. */
public record Frame(String function, String file, long line) {
    @Override
    public String toString() {
        return line == 0 ? function : function + "(" + file + ":" + line + ")";
    }
}

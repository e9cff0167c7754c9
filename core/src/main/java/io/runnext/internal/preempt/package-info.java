/**
 * Dormant loop polls: the agent's way to preempt a loop that never calls the scheduler.
 *
 * <p>As a class loads, {@code PollTransformer} puts a poll at the head of each of its loops. Compiled code folds a
 * dormant poll to nothing. When a goroutine overruns its slice, {@code OverrunWatcher} samples its stack and
 * {@code ArmingPolicy} arms a site on it, which makes the JVM recompile that loop with a real call to the scheduler.
 *
 * <p>Application classes are spliced as bytes. The Class-File API inflates the whole constant pool of a class that it
 * adds to, and decodes each instruction and frame of a changed method, which alone takes up the agent's whole share of
 * a large application's start-up.
 */
package io.runnext.internal.preempt;

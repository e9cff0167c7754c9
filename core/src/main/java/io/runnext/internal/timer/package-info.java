/** Timers, and the wheel in which each processor keeps them. */
package io.runnext.internal.timer;

/** Records what a scheduler does, in the format of Go's execution traces. */
package io.runnext.internal.trace;

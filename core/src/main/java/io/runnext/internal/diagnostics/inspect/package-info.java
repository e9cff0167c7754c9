/** Reads the state of goroutines: counts, dumps, lock cycles and leaks. Nothing here runs on a scheduler thread. */
package io.runnext.internal.diagnostics.inspect;

/** Looks inside schedulers: the log, metrics, dumps, deadlock and leak reports, profiles and the debug pages. */
package io.runnext.internal.diagnostics;

/** The debug pages that {@code runnext.http} serves. */
package io.runnext.internal.diagnostics.http;

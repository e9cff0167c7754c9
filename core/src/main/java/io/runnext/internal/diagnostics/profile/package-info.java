/** Profiles in the format of pprof. */
package io.runnext.internal.diagnostics.profile;

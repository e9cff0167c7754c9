/** Starts schedulers, and holds the default one. */
package io.runnext.internal.boot;

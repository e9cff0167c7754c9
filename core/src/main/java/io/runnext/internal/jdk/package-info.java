/** The only package that touches JDK internals. Call {@link io.runnext.internal.jdk.Jdk#require} before the rest. */
package io.runnext.internal.jdk;

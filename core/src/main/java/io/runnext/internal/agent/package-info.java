/** The Java agent. */
package io.runnext.internal.agent;

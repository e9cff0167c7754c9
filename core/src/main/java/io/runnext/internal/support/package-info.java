/** Small tools that every layer may use: the spin lock, settings and warnings. */
package io.runnext.internal.support;

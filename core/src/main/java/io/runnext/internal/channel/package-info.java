/** What channels and select do, below their typed API. */
package io.runnext.internal.channel;

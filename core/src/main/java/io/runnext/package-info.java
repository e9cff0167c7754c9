/**
 * Goroutines, channels and select. Start with {@link io.runnext.Go} and {@link io.runnext.Channel}.
 *
 * <p>The JVM needs {@code --add-opens java.base/java.lang=ALL-UNNAMED} (or {@code =io.runnext} on the module path), or
 * the agent. Everything here can be used from any thread. A blocking call throws {@link InterruptedException} if its
 * thread is interrupted before or during it, and has then had no effect. No parameter takes null unless it says so.
 */
package io.runnext;

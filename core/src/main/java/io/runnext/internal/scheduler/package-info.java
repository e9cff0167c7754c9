/** Goroutines, processors, machines, their queues and sysmon. */
package io.runnext.internal.scheduler;

/** The epoll poller in which goroutines wait for sockets. */
package io.runnext.internal.netpoll;

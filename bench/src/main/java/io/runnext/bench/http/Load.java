package io.runnext.bench.http;

/**
 * What a client saw of a service.
 *
 * @param requests how many were answered
 * @param nanos how long that took
 * @param p99Millis the 99th percentile of latency
 * @param checksum a sum over answers
 */
public record Load(long requests, long nanos, double p99Millis, long checksum) {}

package io.runnext.bench.http;

/** The service's answer to {@code GET /item?id=ID&work=UNITS}. */
record Item(long id, String name, long value) {}

-- For wrk: its result in one line, in fixed units.
function done(summary, latency)
  local e = summary.errors
  io.write(string.format("summary requests=%d micros=%d p99=%d errors=%d\n", summary.requests, summary.duration,
    latency:percentile(99), e.connect + e.read + e.write + e.status + e.timeout))
end

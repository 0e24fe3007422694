-- For wrk: another seed for each request, so that no cache can answer, and the totals as JSON.
local seed = os.time() % 100000 * 1000000

function request()
  seed = seed + 1
  local separator = wrk.path:find("?", 1, true) and "&" or "?"
  return wrk.format(nil, string.format("%s%sseed=%.0f", wrk.path, separator, seed))
end

function done(summary)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status
  print(string.format('{"requests": %d, "seconds": %f, "failed": %d}', summary.requests, summary.duration / 1e6, failed))
end

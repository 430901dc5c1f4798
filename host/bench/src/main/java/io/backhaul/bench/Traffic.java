package io.backhaul.bench;

/** Requests and the bytes of their bodies, as the sink counted them. */
record Traffic(long requests, long bytes) {
  Traffic since(Traffic earlier) {
    return new Traffic(requests - earlier.requests, bytes - earlier.bytes);
  }
}

package io.backhaul.spi.destination;

/**
 * For a service that takes many rows more cheaply as one job. While a wave has rows enough, the
 * host fills each batch up to {@code mostRows} or {@link Target#batchBytes}. It cuts one into
 * batches of {@link Target#batchRows} if it has no more rows than {@code above}, was refused as a
 * whole, or has had two attempts. Of a large batch's exchanges, only the start of each body is
 * kept.
 */
public record LargeBatches(int above, int mostRows) {}

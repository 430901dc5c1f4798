/**
 * What the other packages share: the values that the warehouse side and the delivery side of a run
 * hand to each other, the JSON form of records, and the threads and stop signal of background work.
 */
package io.backhaul.sync;

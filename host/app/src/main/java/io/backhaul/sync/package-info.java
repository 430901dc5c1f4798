/** The values that the warehouse side and the delivery side of a run hand to each other. */
package io.backhaul.sync;

/** Answers what happened to a run's rows, from the store, the warehouse's log and the model. */
package io.backhaul.explain;

/**
 * Runs, from trigger to result. {@link io.backhaul.run.Runs} is their queue and history, {@link
 * io.backhaul.run.Runner} takes them in turn, and {@link io.backhaul.run.Execution} carries one
 * from the diff through delivery to the log.
 */
package io.backhaul.run;

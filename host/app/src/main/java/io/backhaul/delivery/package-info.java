/**
 * Sends rows to a destination and reports one outcome for each: batching, retries, splitting,
 * limits and redaction, once for every plugin. It knows nothing of the warehouse.
 */
package io.backhaul.delivery;

/**
 * A connection's state, and all SQL that runs in the warehouse. The diff adds debts, and only a
 * confirmed outcome pays one. {@link io.backhaul.warehouse.Reading} finds what is owed, {@link
 * io.backhaul.warehouse.Recording} keeps it, {@link io.backhaul.warehouse.RunRows} streams it, and
 * {@link io.backhaul.warehouse.Fold} records the outcomes. A run makes each change through {@link
 * io.backhaul.warehouse.Ledger}.
 */
package io.backhaul.warehouse;
